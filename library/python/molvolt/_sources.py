"""Where a molecule comes from. A source can open it again, and that is how a molecule is pickled."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from . import _core
from ._arrays import Doubles
from ._options import FilePath, as_keywords

ReadFrame = Callable[[int], tuple[Doubles, Sequence[float]]]


class Source(Protocol):
    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry: ...


def lasting_name(path: FilePath) -> str:
    """A file's name from the root, since the working folder may change. A code such as pdb:1aki stays as it is."""
    name = os.path.expanduser(path)
    return os.path.abspath(name) if os.path.lexists(name) else name


@dataclass
class Files:
    paths: list[str]

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        return engine.open(self.paths, keywords)


@dataclass
class Text:
    """What a file of this name would hold."""

    name: str
    text: str

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        return engine.open_text(self.name, self.text, keywords)


@dataclass
class Columns:
    """Atoms, as the class Atoms of engine.hpp takes them."""

    title: str
    positions: Doubles
    numbers: dict[str, Doubles] = field(default_factory=dict)
    texts: dict[str, list[str]] = field(default_factory=dict)
    bonds: Doubles | None = None
    box: Sequence[float] = (0.0,) * 6
    frames: tuple[int, ReadFrame] | None = None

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
class Moved:
    """Another source's molecule, opened with these arguments, and then given other positions."""

    source: Source
    arguments: Mapping[str, Any]
    positions: Doubles
    box: Sequence[float]

    def open(self, engine: _core.Engine, keywords: _core.Keywords) -> _core.Entry:
        moved = self.source.open(engine, as_keywords(self.arguments)).moved_to(self.positions, self.box)
        return engine.reopen(moved, keywords)
