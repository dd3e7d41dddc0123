"""Keywords, as the engine's table of commands has them: their checking, their docstrings and their signatures."""

import difflib
import inspect
import json
import keyword
import os
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from . import _core
from ._errors import UnknownKeyword, UsageError

Function = TypeVar("Function", bound=Callable[..., Any])
FilePath = str | os.PathLike[str]

COMMANDS: dict[str, Any] = json.loads(_core.describe_commands())


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


def keywords_of(command: str) -> dict[str, str]:
    """The engine's name for each keyword, with all of its spellings."""
    return {python_name(name): name for option in COMMANDS[command]["options"] for name in option["keywords"]}


# Those that say how to read and prepare a molecule.
OPENING = {
    name
    for option in COMMANDS["open"]["options"]
    for name in option["keywords"]
    if option["heading"] == "INPUT" and name != "frame"
}


def _plain(value: Any, name: str) -> Any:
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, list | tuple | range):
        return [_plain(item, name) for item in value]
    if hasattr(value, "tolist") and not hasattr(value, "value_in_unit") and not hasattr(value, "m_as"):
        return _plain(value.tolist(), name)
    raise UsageError(f"{name} is a {type(value).__name__}, and must be a plain number, a text, a path or a list")


def as_keywords(given: Mapping[str, Any]) -> _core.Keywords:
    return _core.Keywords({name: _plain(value, name) for name, value in given.items()})


def checked(command: str, given: Mapping[str, Any]) -> _core.Keywords:
    known = keywords_of(command)
    for name in given:
        if name not in known and name not in known.values():
            nearest = difflib.get_close_matches(name.lower(), known, 1)
            advice = f"; the nearest is {nearest[0]}" if nearest else ""
            raise UnknownKeyword(f"{'load' if command == 'open' else command} takes no keyword {name}{advice}")
    return as_keywords({known.get(name, name): value for name, value in given.items()})


def _describe(option: Mapping[str, Any]) -> str:
    kind = {"flag": "bool", "real": "float", "whole": "int"}.get(option["kind"], "str")
    if option["choices"]:
        kind = "{" + ", ".join(map(repr, option["choices"])) + "}"
    if option["count"] > 1:
        kind = f"({', '.join([kind] * option['count'])})"
    if option["takes_list"]:
        kind += ", or a list of them"
    if option["default"] is not None:
        kind += f", default {option['default']!r}"
    words = option["help"].removesuffix("; may be repeated").removesuffix(".")
    return f"{python_name(option['keywords'][0])} : {kind}\n    {words}."


def documented(command: str, without: tuple[str, ...] = ()) -> Callable[[Function], Function]:
    """Gives a function with **keywords the signature and the docstring of a command's options."""

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind != one.VAR_KEYWORD]
        taken = {one.name for one in own} | set(without)
        options = [one for one in COMMANDS[command]["options"] if python_name(one["keywords"][0]) not in taken]
        named = [
            inspect.Parameter(python_name(one["keywords"][0]), inspect.Parameter.KEYWORD_ONLY, default=one["default"])
            for one in options
        ]
        function.__signature__ = signature.replace(parameters=own + named)  # type: ignore[attr-defined]
        text = inspect.cleandoc(function.__doc__ or COMMANDS[command]["summary"] + ".")
        function.__doc__ = (
            "\n".join([text, "", "Parameters", "----------", *map(_describe, options)]) if options else text
        )
        return function

    return document
