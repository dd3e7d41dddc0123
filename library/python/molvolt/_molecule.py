"""Molecules, whose methods are the commands."""

from __future__ import annotations

import json
import operator
import os
import pickle
import zlib
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._arrays import AnyArray, Doubles, doubles, lengths, periodic_box
from ._calls import call
from ._errors import InputError, UsageError, note
from ._field import Field
from ._map import Map
from ._options import OPENING, FilePath, as_keywords, checked, documented
from ._results import Result
from ._sources import Columns, Moved, Source, lasting_name

if TYPE_CHECKING:
    from . import _keywords as k


class Molecule(Field):
    """Atoms with charges, in one frame or many. molvolt.load and Molecule.from_arrays make one. It never changes.

    A pickle names its files, as a scene does, and holds any arrays that it was made from.
    """

    notes: list[str]
    """How it was read and prepared. Each was a warning too."""
    _source: Source
    _arguments: dict[str, Any]  # that open it again from its source
    _checksum: int | None  # of an unpickled one, which is opened when it is first used
    _entry: _core.Entry | None
    _process: int  # that opened it

    def __init__(self) -> None:
        raise TypeError("molvolt.load or Molecule.from_arrays makes a molecule")

    @classmethod
    def _of(cls, source: Source, entry: _core.Entry, notes: list[str]) -> Molecule:
        made = cls.__new__(cls)
        made._source, made._entry, made._checksum, made.notes = source, entry, None, notes
        made._process = os.getpid()
        made._arguments = json.loads(entry.arguments())
        return made

    @classmethod
    def _open(cls, source: Source, keywords: Mapping[str, Any]) -> Molecule:
        arguments = _opening(keywords)
        own_notes = source.notes if isinstance(source, Columns) else []
        for words in own_notes:
            note(words)
        entry, notes = call(lambda engine: source.open(engine, arguments))
        return cls._of(source, entry, own_notes + notes)

    @classmethod
    @documented("open")
    def from_arrays(
        cls,
        positions: AnyArray,
        charges: AnyArray,
        radii: AnyArray | None = None,
        *,
        elements: Sequence[str] | AnyArray | None = None,
        box: AnyArray | None = None,
        **keywords: Unpack[k.OpenKeywords],
    ) -> Molecule:
        """Make a molecule of point charges.

        The positions are (N, 3) in Å, or (F, N, 3) for several frames. The charges are (N,) in e, and the radii, which
        only the pb model needs, in Å. The elements are symbols or atomic numbers. A periodic box is three lengths, with
        or without three angles. Any array may be on a GPU.
        """
        columns = Columns("the arrays", lengths(positions, "the positions"), box=periodic_box(box))
        columns.numbers["charge"] = doubles(charges, "the charges", "elementary_charge")
        if radii is not None:
            columns.numbers["radius"] = lengths(radii, "the radii")
        if isinstance(elements, Sequence | np.ndarray) and any(isinstance(one, str) for one in elements):
            columns.texts["element"] = [str(one) for one in elements]
        elif elements is not None:
            columns.numbers["element"] = doubles(elements, "the elements")
        return cls._open(columns, keywords)

    def _opened(self) -> _core.Entry:
        if self._entry is not None and self._process != os.getpid() and self._entry.frames() > 1:
            # After a fork, an open file has one place in it for all the processes. So this one opens its own.
            _core.keep_for_ever((self._entry, self._source))
            vars(self).update(pickle.loads(pickle.dumps(self.__getstate__())))
        if self._entry is None:
            self._source.require_unchanged()
            arguments = as_keywords(self._arguments)
            entry = call(lambda engine: self._source.open(engine, arguments), warns=False)[0]
            if _checksum_of(entry) != self._checksum:
                raise InputError(f"{entry.title()} now gives other atoms than when the molecule was pickled")
            self._entry, self._process = entry, os.getpid()
        return self._entry

    def _run(
        self, command: str, keywords: Mapping[str, Any], points: Doubles | None = None, warns: bool = True
    ) -> tuple[_core.Result, list[str]]:
        given = {name for name, value in keywords.items() if value is not None}
        if self.frames > 1 or command in ("pka", "scan") or given & {*OPENING, "frame", "ph_range", "add"}:
            self._source.require_unchanged()  # since these may read it again
        return super()._run(command, keywords, points, warns)

    def __getstate__(self) -> dict[str, Any]:
        checksum = self._checksum if self._entry is None else _checksum_of(self._entry)
        kept = {name: getattr(self, name) for name in ("notes", "_source", "_arguments")}
        return kept | {"_checksum": checksum, "_entry": None}

    @property
    def positions(self) -> Doubles:
        """(N, 3), in Å, of the first frame. It is a read-only view of the engine's own."""
        return self._opened().positions(0)

    @cached_property
    def charges(self) -> Doubles:
        """(N,), in e."""
        return self._opened().charges()

    @cached_property
    def radii(self) -> Doubles:
        """(N,), in Å. They are 0 for a box's water and salt, and for atoms that are only drawn."""
        return self._opened().radii()

    @property
    def net_charge(self) -> float:
        return float(self.charges.sum())

    @property
    def frames(self) -> int:
        """How many it has."""
        return self._opened().frames()

    @property
    def box(self) -> Doubles | None:
        """The first frame's periodic box, as three lengths in Å and three angles in degrees."""
        box = np.array(self._opened().box(0))
        return box if box.any() else None

    def __len__(self) -> int:
        return len(self.charges)

    def positions_in(self, frame: int) -> Doubles:
        """Those of one frame. As with the keyword, frames count from 1."""
        self._source.require_unchanged()
        return self._opened().positions(operator.index(frame) - 1)

    def with_positions(self, positions: AnyArray, box: AnyArray | None = None) -> Molecule:
        """The same atoms at other positions, (N, 3) or (F, N, 3) in Å. They may be on a GPU."""
        entry = self._opened()
        source, arguments = self._source, self._arguments
        if isinstance(source, Moved) and not {name.replace("-", "_") for name in arguments} & OPENING:
            arguments, source = dict(source.arguments), source.source  # so that a loop builds no chain of sources
        moved = Moved(
            source, arguments, lengths(positions, "the positions"), entry.box(0) if box is None else periodic_box(box)
        )
        return Molecule._of(moved, entry.moved_to(moved.positions, moved.box), [])

    @documented("open")
    def reload(self, **keywords: Unpack[k.OpenKeywords]) -> Molecule:
        """The molecule, read and prepared with these keywords beside those that it has.

        Mutations, ligands and protonations add up, and None takes a keyword away.
        """
        self._source.require_unchanged()
        entry, arguments = self._opened(), _opening(keywords)
        reopened, notes = call(lambda engine: engine.reopen(entry, arguments), warns=False)
        for words in notes:
            if words not in self.notes:
                note(words)
        return Molecule._of(self._source, reopened, notes)

    def at_ph(self, ph: float | None, mean_charges: bool | None = None) -> Molecule:
        """The molecule at this pH, or with None in its standard states. Only the first pH takes a titration.

        Mean charges stay as they were, unless you say.
        """
        if mean_charges is None:
            mean_charges = ph is not None and bool(self._arguments.get("mean-charges"))
        return self.reload(ph=ph, mean_charges=mean_charges or None)

    def mutate(self, *mutations: str) -> Molecule:
        """The mutant, as "E35Q" or "A:35=GLN"."""
        if not mutations:
            raise UsageError('name a mutation, as "E35Q"')
        return self.reload(mutations=mutations)

    def _reloaded_for(
        self, command: str, keywords: Mapping[str, Any], also: Collection[str] = ()
    ) -> tuple[Molecule, dict[str, Any]]:
        """The molecule that a command with these keywords works on, and the other keywords."""
        checked(command, keywords)
        opening = {name: value for name, value in keywords.items() if name in {*OPENING, *also} and value is not None}
        rest = {name: value for name, value in keywords.items() if name not in opening}
        return self.reload(**opening) if opening else self, rest

    def save(self, path: FilePath) -> None:
        """Write the first frame, as .pqr, .pdb or .cif."""
        if self.frames > 1:
            note(f"only the first of {self.frames} frames is written")
        self._opened().save(path)

    @documented("map", without=("devices", "partition"))
    def map(self, **keywords: Unpack[k.MapKeywords]) -> Map:
        """Give the potential on a grid. With output it is saved too."""
        molecule, rest = self._reloaded_for("map", keywords)
        output = rest.pop("output", None)
        if output is not None and Path(output).suffix.lower() in (".ccp4", ".map") and rest.get("origin") is None:
            rest.setdefault("snap_grid", True)
        made, notes = molecule._run("map", rest)
        grid = molecule._map_beside(made.map("map"), rest)
        grid._result_of_map = Result("map", made, notes)
        if output is not None:
            grid.save(output)
        return grid

    def _map_beside(self, grid: _core.GridMap, keywords: Mapping[str, Any]) -> Map:
        frame = keywords.get("frame")
        if frame is None or self.frames == 1:
            return Map._of(grid, self)
        return Map._of(grid, self.with_positions(self.positions_in(int(frame)), self._opened().box(int(frame) - 1)))

    @documented("map", without=("output",))
    def write_map(self, path: FilePath, /, **keywords: Unpack[k.MapKeywords]) -> Result:
        """Write the potential on a grid as the command does, so that a sum may be larger than memory."""
        return self._result("map", {**keywords, "output": path})

    @documented("average")
    def average(self, **keywords: Unpack[k.AverageKeywords]) -> Result:
        """Give the `mean` and the standard `deviation` of a trajectory's maps."""
        molecule, rest = self._reloaded_for("average", keywords)
        made, notes = molecule._run("average", rest)
        return Result("average", made, notes, **{name: Map._of(made.map(name), molecule) for name in made.map_names()})

    @documented("compare")
    def compare(
        self, other: Molecule | Map | FilePath | None = None, /, **keywords: Unpack[k.CompareKeywords]
    ) -> Result:
        """Give the similarity of two fields, and their `difference` as a map.

        The other is a molecule, a map or a file. Without it, mutate, off or against_model says what to compare with.
        """
        if other is not None and keywords.get("with_") is not None:
            raise UsageError("the other is given twice")
        made, notes = self._run("compare", keywords if other is None else {**keywords, "with_": other})
        return Result("compare", made, notes, difference=self._map_beside(made.map("difference"), keywords))

    @documented("ions")
    def ions(self, **keywords: Unpack[k.IonsKeywords]) -> Result:
        return self._result("ions", keywords)

    @documented("solvation")
    def solvation(self, **keywords: Unpack[k.SolvationKeywords]) -> Result:
        return self._result("solvation", keywords)

    @documented("binding")
    def binding(self, **keywords: Unpack[k.BindingKeywords]) -> Result:
        return self._result("binding", keywords)

    @documented("scan")
    def scan(self, **keywords: Unpack[k.ScanKeywords]) -> Result:
        return self._result("scan", keywords)

    @documented("pka")
    def pka(self, **keywords: Unpack[k.PkaKeywords]) -> Result:
        return self._result("pka", keywords)

    @documented("methods")
    def methods(self, **keywords: Unpack[k.MethodsKeywords]) -> Result:
        return self._result("methods", keywords)

    @documented("energy")
    def energy(self, **keywords: Unpack[k.EnergyKeywords]) -> Result:
        return self._result("energy", keywords)

    @documented("select")
    def select(self, selection: str = "all", **keywords: Unpack[k.SelectKeywords]) -> Result:
        """List the `atoms` of a selection, as "chain A and resid 10-40"."""
        return self._result("select", {**keywords, "selection": selection})

    @documented("prepare")
    def prepare(self, **keywords: Unpack[k.PrepareKeywords]) -> Result:
        """Say what preparation has added, changed and left out. The result's `molecule` is the prepared one."""
        molecule, rest = self._reloaded_for("prepare", {**keywords, "prepare": True}, also={"frame"})
        return Result("prepare", *molecule._run("prepare", rest), molecule=molecule)

    @documented("md")
    def md(self, **keywords: Unpack[k.MdKeywords]) -> Result:
        """Run molecular dynamics. The result's `molecule` has the last positions."""
        molecule, rest = self._reloaded_for("md", keywords, also={"frame"})
        made, notes = molecule._run("md", rest)
        moved = molecule.with_positions(made.array("positions"), made.array("box"))
        return Result("md", made, notes, molecule=moved, box=made.array("box") if made.array("box").any() else None)

    @documented("bench")
    def bench(self, **keywords: Unpack[k.BenchKeywords]) -> Result:
        return self._result("bench", keywords)

    @documented("tune")
    def tune(self, **keywords: Unpack[k.TuneKeywords]) -> Result:
        return self._result("tune", keywords)

    @documented("lab")
    def lab(self, **keywords: Unpack[k.LabKeywords]) -> Result:
        return self._result("lab", keywords)

    def __repr__(self) -> str:
        frames = f" in {self.frames} frames" if self.frames > 1 else ""
        charge = round(self.net_charge, 3) + 0.0
        return f"<molvolt.Molecule {self._opened().title()}: {len(self)} atoms{frames}, charge {charge:+g} e>"

    def _repr_html_(self) -> str | None:
        most_atoms = 100_000  # beyond that, showing a variable would be long work
        return self._shown(show="surface") if 0 < len(self) <= most_atoms else None


def _opening(keywords: Mapping[str, Any]) -> _core.Keywords:
    ligands = keywords.get("ligand")
    if isinstance(ligands, str | os.PathLike | list | tuple):
        names = ligands if isinstance(ligands, list | tuple) else [ligands]
        keywords = {
            **keywords,
            "ligand": [lasting_name(one) if isinstance(one, str | os.PathLike) else one for one in names],
        }
    return checked("open", keywords)


def _checksum_of(entry: _core.Entry) -> int:
    """Of the charges and the first positions, less the last digits, in which two processors may differ."""
    return zlib.crc32(np.rint(np.append(entry.charges() * 100, entry.positions(0))).astype(np.int64).tobytes())
