"""The calls that start from files, or from nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from ._calls import call
from ._errors import UsageError
from ._molecule import Molecule
from ._options import FilePath, checked, documented
from ._others import source_of
from ._results import Result
from ._sources import Files, lasting_name

if TYPE_CHECKING:
    from . import _keywords as k

Paths = FilePath | Iterable[FilePath]


def _is_path(thing: object) -> bool:
    return isinstance(thing, str | os.PathLike)


def _run(command: str, files: Sequence[Any], keywords: Mapping[str, Any]) -> Result:
    paths = [path for one in files for path in ([one] if _is_path(one) or not isinstance(one, Iterable) else one)]
    for path in paths:
        if not _is_path(path):
            raise UsageError(f"{command} takes the names of files, and no {type(path).__name__}")
    names, arguments = [os.path.expanduser(path) for path in paths], checked(command, keywords)
    return Result(command, *call(lambda engine: engine.run_on_files(command, names, arguments)))


@documented("open")
def load(*sources: Any, **keywords: Unpack[k.OpenKeywords]) -> Molecule:
    """Read a molecule, and prepare it if it has no charges.

    The sources are what a command takes: a structure, or a topology with coordinates or trajectories, and perhaps a
    map; a scene; or a code, as "pdb:1aki". Or they are an MDAnalysis universe or atom group, an RDKit molecule, a gemmi
    or biotite structure, an OpenMM simulation, or an OpenMM system with positions and perhaps its topology. With none,
    a sample is loaded.
    """
    if len(sources) == 1 and isinstance(sources[0], list | tuple) and sources[0]:
        sources = tuple(sources[0])
    if all(map(_is_path, sources)):
        return Molecule._open(Files([lasting_name(path) for path in sources]), keywords)
    return Molecule._open(source_of(sources, keywords.get("frame") is not None), keywords)


@documented("info")
def info(*files: Paths, **keywords: Unpack[k.InfoKeywords]) -> Result:
    return _run("info", files, keywords)


@documented("batch")
def batch(*sources: Paths, **keywords: Unpack[k.BatchKeywords]) -> Result:
    """Give one table, `rows`, of many structures: charge, pI, dipole, solvation and surface potential.

    The sources are structures; folders of them; patterns, as "models/*.cif"; or a .csv list with the columns file,
    variant, ph and name. A bad file gets a row with its error.
    """
    return _run("batch", sources, keywords)


@documented("apbs")
def apbs(file: FilePath, /, **keywords: Unpack[k.ApbsKeywords]) -> Result:
    """Run an input file of APBS. The result has its `calculations`, and the energies that it `prints`, in kJ/mol."""
    return _run("apbs", [file], keywords)


@documented("doctor")
def doctor() -> Result:
    return _run("doctor", [], {})


@documented("bench")
def bench(*files: Paths, **keywords: Unpack[k.BenchKeywords]) -> Result:
    return _run("bench", files, keywords)


@documented("tune")
def tune(*files: Paths, **keywords: Unpack[k.TuneKeywords]) -> Result:
    return _run("tune", files, keywords)


@documented("lab")
def lab(*files: Paths, **keywords: Unpack[k.LabKeywords]) -> Result:
    return _run("lab", files, keywords)
