"""Hatchling runs this to fill the wheel, for pip install and for tools/package. It builds as ./run does."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class WheelHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit("for work on molvolt, run ./run-tests and set PYTHONPATH=build/python")
        self.folder = tempfile.TemporaryDirectory()
        # pip's own settings are for its Python, and the build runs another.
        variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        script = 'set -euo pipefail; source tools/environment.sh; lay_out wheel "$1"'
        subprocess.run(["bash", "-c", script, "bash", self.folder.name], cwd=self.root, env=variables, check=True)
        build_data["force_include"][str(Path(self.folder.name, "python/molvolt"))] = "molvolt"
        build_data.update(pure_python=False, tag="cp311-abi3-manylinux_2_28_x86_64")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
