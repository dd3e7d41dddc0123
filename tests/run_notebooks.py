"""run_notebooks.py FOLDER: runs its notebooks in a copy, with this Python, and has mypy --strict check their code."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbclient
import nbformat
from traitlets.config import Config

# MDAnalysis has no types; molvolt, NumPy, pandas and Matplotlib have.
SETTINGS = "[mypy]\n[mypy-MDAnalysis.*]\nignore_missing_imports = true\n"

with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(sys.argv[1], folder, dirs_exist_ok=True)
    paths = sorted(Path(folder).glob("*.ipynb"))
    assert len(paths) == 3
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        no_ports = Config(KernelManager={"transport": "ipc", "ip": f"{folder}/{path.stem}"})
        nbclient.execute(notebook, cwd=folder, config=no_ports, timeout=300)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        shown = [output.get("data", {}).get("text/html", "") for cell in cells for output in cell.outputs]
        assert any(page.startswith("<iframe") for page in shown), f"{path.name} shows no viewer"
        path.with_suffix(".py").write_text("\n".join(cell.source for cell in cells) + "\n")
    Path(folder, "mypy.ini").write_text(SETTINGS)
    subprocess.run([sys.executable, "-m", "mypy", "--strict", "."], cwd=folder, check=True)
