"""write_keywords.py PACKAGE: writes _keywords.py there, with the types of each command's keywords.

They come from the engine's table of commands, through the compiled module that is in that folder.
"""

import importlib
import json
import keyword
import sys
from pathlib import Path
from typing import Any

HEAD = """\
\"\"\"The keywords of each command, for type checkers and editors. write_keywords.py writes this file.\"\"\"

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from ._map import Map
from ._molecule import Molecule

Text = str | PathLike[str]
"""

# A method takes these as its own arguments.
OWN_ARGUMENTS = {"probe": "points", "select": "selection", "render": "output"}


def type_of(option: dict[str, Any]) -> str:
    name, kind = option["keywords"][0], option["kind"]
    one = {"flag": "bool", "real": "float", "whole": "int"}.get(kind, "Text")
    if option["choices"]:
        one = f"Literal{option['choices']}"
    if option["count"] > 1:
        one = "Sequence[str]" if kind == "texts" else "ArrayLike"
    if option["placeholder"] == "LIST":
        return "str | float | Sequence[str | float] | ArrayLike"
    if option["placeholder"].startswith("[") or name == "shares":
        return f"{one} | int"
    several = f"{one} | Sequence[{one}]" if option["takes_list"] else one
    return several + (" | Molecule | Map" if name == "with" else "")


def class_of(command: str, options: list[dict[str, Any]]) -> str:
    lines = [f"\n\nclass {command.title()}Keywords(TypedDict, total=False):", f'    """Those of {command}."""\n']
    for option in options:
        default = "" if option["default"] is None else f" (default: {option['default']})"
        for name in option["keywords"]:
            if name != OWN_ARGUMENTS.get(command):
                lines.append(f"    {name + '_' * keyword.iskeyword(name)}: {type_of(option)} | None")
                lines.append(f"    {option['help'] + default!r}")
    return "\n".join(lines) + "\n"


def main(package: Path) -> None:
    sys.path.append(str(package))
    commands = json.loads(importlib.import_module("_core").describe_commands())
    classes = [class_of(name, command["options"]) for name, command in commands.items()]
    (package / "_keywords.py").write_text(HEAD + "".join(classes), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
