"""See a molecule's electric field.

    protein = molvolt.load("1aki.cif.gz", ph=7)
    grid = protein.map(model="pb", spacing=0.5)
    energy = protein.solvation(salt=0.1).solvation

Each command is a method, its flags are keywords, and the keys of its JSON are the result's attributes. Lengths are in
Å, charges in e, energies in kcal/mol and potentials in kT/e. Frames count from 1.
"""

from . import _core
from ._calls import close, set_progress
from ._errors import DeviceError, Error, InputError, NoOpenGL, Note, OutOfMemory, UnknownKeyword, UsageError
from ._files import apbs, batch, bench, doctor, info, lab, load, tune
from ._map import Map
from ._molecule import Molecule
from ._results import Picture, Readings, Result, Table, View

__version__ = _core.version()
__all__ = [
    "DeviceError",
    "Error",
    "InputError",
    "Map",
    "Molecule",
    "NoOpenGL",
    "Note",
    "OutOfMemory",
    "Picture",
    "Readings",
    "Result",
    "Table",
    "UnknownKeyword",
    "UsageError",
    "View",
    "apbs",
    "batch",
    "bench",
    "close",
    "doctor",
    "info",
    "lab",
    "load",
    "set_progress",
    "tune",
]
