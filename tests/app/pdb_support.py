"""Atoms as a test edits them, and the files that it writes from them."""

import gzip
import math
from typing import NamedTuple

from commands_test import DATA, VILLIN, Runner


class Atom(NamedTuple):
    name: str
    residue: str
    number: int
    at: tuple
    element: str
    chain: str = "A"
    code: str = ""
    record: str = "ATOM"
    factor: float = 0.0
    occupancy: float = 1.0

    def moved(self, *shift):
        return self._replace(at=tuple(a + b for a, b in zip(self.at, shift, strict=True)))

    def line(self, serial):
        name = self.name if len(self.name) == 4 or len(self.element) == 2 else " " + self.name
        labels = self.residue + self.chain if len(self.residue) == 4 else f"{self.residue:>3}{self.chain:>2}"
        place = "".join(f"{value:8.3f}" for value in self.at)
        return (
            f"{self.record:<6}{serial:>5} {name:<4} {labels}{self.number:>4}{self.code:1}   "
            f"{place}{self.occupancy:6.2f}{self.factor:6.2f}{self.element:>12}"
        )


def atoms_in(text):
    return [
        Atom(
            line[12:16].strip(),
            line[17:20].strip(),
            int(line[22:26]),
            tuple(float(line[at : at + 8]) for at in (30, 38, 46)),
            line[76:78].strip(),
            factor=float(line[60:66]),
        )
        for line in text.splitlines()
        if line.startswith(("ATOM", "HETATM"))
    ]


def from_tleap(name):
    return atoms_in(gzip.decompress((DATA / f"{name}.pdb.gz").read_bytes()).decode())


def pdb_text(items):
    """Of atoms, and of other lines as they are."""
    return "".join((item if isinstance(item, str) else item.line(n + 1)) + "\n" for n, item in enumerate(items))


def box_line(side, group="P 1"):
    return f"CRYST1{side:9.3f}{side:9.3f}{side:9.3f}  90.00  90.00  90.00 {group:<11}   1"


def heavy(atoms):
    return [atom for atom in atoms if atom.element != "H"]


def find(atoms, number, name):
    return next(atom for atom in atoms if (atom.number, atom.name) == (number, name))


def beyond(atom, origin, distance):
    """The point that far past an atom, on the line from another."""
    scale = distance / math.dist(atom.at, origin.at)
    return tuple(a + (a - b) * scale for a, b in zip(atom.at, origin.at, strict=True))


class PdbRunner(Runner):
    def write(self, name, items):
        (self.folder / name).write_text(items if isinstance(items, str) else pdb_text(items))
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def unpacked(self, path):
        return gzip.decompress(path.read_bytes()).decode()

    def villin(self):
        """Its 582 atoms and their charge of +2 are tleap's."""
        rows = self.json_of("select", *VILLIN, "-s", "all")["atoms"]
        return [
            Atom(row["name"], row["resname"], int(row["resid"]), (row["x"], row["y"], row["z"]), row["element"])
            for row in rows
        ]

    def prepare(self, items, *flags, name="in.pdb"):
        return self.json_of("prepare", self.write(name, items), *flags, "-o", "out.pqr")

    def assert_prepares(self, items, atoms, charge, *flags, **more):
        report = self.prepare(items, *flags, **more)
        self.assertEqual((report["atoms"], round(report["net_charge"], 3)), (atoms, charge), report)
        return report

    def written_charges(self):
        """By residue number and atom name."""
        rows = [line.split() for line in self.read("out.pqr").splitlines() if line.startswith(("ATOM", "HETATM"))]
        return {(row[-6], row[2]): float(row[-2]) for row in rows}
