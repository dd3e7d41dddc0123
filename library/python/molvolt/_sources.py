"""Where a molecule comes from. A source can open it again, and that is how a molecule is pickled."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from . import _core
from ._arrays import Doubles
from ._errors import InputError
from ._options import FilePath, as_keywords

ReadFrame = Callable[[int], tuple[Doubles, Sequence[float]]]


class Source:
    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        raise NotImplementedError

    def require_unchanged(self) -> None:
        """For before it is read again: refuses a source that would now give something else."""


def lasting_name(path: FilePath) -> str:
    """A file's name from the root, since the working folder may change. A code such as pdb:1aki stays as it is."""
    name = os.path.expanduser(path)
    return os.path.abspath(name) if os.path.lexists(name) else name


def _stamp_of(path: str) -> tuple[int, int] | None:
    return (os.stat(path).st_size, os.stat(path).st_mtime_ns) if os.path.exists(path) else None


class Files(Source):
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.stamps = list(map(_stamp_of, paths))

    def require_unchanged(self) -> None:
        for path, stamp in zip(self.paths, self.stamps):
            if _stamp_of(path) not in (stamp, None):  # one that is gone may still be open, or else is missed by name
                raise InputError(f"{path} has changed since it was loaded; load it again")

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        return engine.open(self.paths, keywords)


@dataclass
class Text(Source):
    """What a file of this name would hold."""

    name: str
    text: str

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        return engine.open_text(self.name, self.text, keywords)


@dataclass
class Columns(Source):
    """Atoms, as the class Atoms of engine.hpp takes them."""

    title: str
    positions: Doubles
    numbers: dict[str, Doubles] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    bonds: Doubles | None = None
    box: Sequence[float] = (0.0,) * 6
    frames: tuple[int, ReadFrame] | None = None
    notes: list[str] = field(default_factory=list)

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        atoms = _core.Atoms(self.positions, self.title)
        for column, numbers in self.numbers.items():
            atoms.set_numbers(column, numbers)
        for column, texts in self.texts.items():
            atoms.set_texts(column, texts)
        if self.bonds is not None:
            atoms.set_bonds(self.bonds)
        atoms.set_box(self.box)
        if self.frames is not None:
            atoms.set_frames(*self.frames)
        return engine.open_atoms(atoms, keywords)


@dataclass
class Moved(Source):
    """Another source's molecule, opened with these arguments, and then given other positions."""

    source: Source
    arguments: Mapping[str, Any]
    positions: Doubles
    box: Sequence[float]

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        self.source.require_unchanged()
        moved = self.source.open(engine, as_keywords(self.arguments)).moved_to(self.positions, self.box)
        return engine.reopen(moved, keywords)
