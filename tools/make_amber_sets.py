"""Converts Amber's sets for phosphorylated residues, sugars, lipids and modified RNA to assets/chemistry/NAME.json.

A unit lists its atoms, its bonds, its stereocentres and its impropers; compute/chemistry/amber_sets.hpp says what each
means. The tables of terms are those that tleap has after it loads ff14SB and then the set.
"""

import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from leap import PROTEIN, run_leap
from make_force_field import LEAP, as_json, position
from parmed.amber import AmberOFFLibrary, AmberParameterSet, AmberParm

BASE_PARAMETERS = ["parm10.dat", "frcmod.ff14SB"]
# The charge that a residue holds beyond its formal one, for a bond that leaves it at such an atom.
GLYCOSIDIC_EXCESS, PHOSPHODIESTER_EXCESS = 0.194, 0.3081
ANY_ELEMENT, CARBON, NITROGEN, OXYGEN, PHOSPHORUS = 0, 6, 7, 8, 15


@dataclass
class AmberSet:
    leaprc: str
    libraries: list[str]
    parameters: str | None
    neighbour: str = "ALA"  # what a unit in a chain is built beside, so that tleap finds the impropers at its ends


SETS = {
    "phosaa14SB": AmberSet("phosaa14SB", ["phosaa14SB"], "frcmod.phosaa14SB"),
    "glycam06j": AmberSet(
        "GLYCAM_06j-1", [f"GLYCAM_amino{end}_06j_12SB" for end in ("", "nt", "ct")], "GLYCAM_06j.dat"
    ),
    "lipid21": AmberSet("lipid21", ["lipid21"], "lipid21.dat", "PA"),
    # Only its charges are taken. Its terms are older than OL3's corrections to the backbone, and some are missing.
    "modrna08": AmberSet("modrna08", ["all_modrna08"], None),
}
# Hydroxyproline is in ff14SB. The others need charge moved by hand from the sugar that they are put on.
UNWANTED = {"HYP", "NHYP", "CHYP", "ACX", "MEX", "SO3", "TBT", "CA2"}
LIPID_TAILS = {"AR", "DHA", "LAL", "MY", "OL", "PA", "SA", "ST"}


def read_units(name: str, work: Path) -> dict[str, Any]:
    units: dict[str, Any] = {}
    for library in SETS[name].libraries:
        units |= AmberOFFLibrary.parse(str(LEAP / f"lib/{library}.lib"))
    if name == "glycam06j":
        sugars = re.findall(r"^(\S+)\s+INT", (LEAP / "prep/GLYCAM_06j-1.prep").read_text(), re.MULTILINE)
        run_leap([SETS[name].leaprc], [f"saveoff {sugar} {n}.lib" for n, sugar in enumerate(sugars)], work)
        for n in range(len(sugars)):
            units |= AmberOFFLibrary.parse(str(work / f"{n}.lib"))
    return {key: unit for key, unit in units.items() if key not in UNWANTED}


def link_of(name: str, unit: Any, atom: Any) -> tuple[int, float] | None:
    """The element that the atom is bonded to outside its unit, and its excess charge."""
    degree = len(atom.bond_partners)
    if name == "lipid21":
        return (CARBON, 0) if atom is unit.head or atom is unit.tail else None
    if name == "modrna08":
        if atom is unit.head:
            return OXYGEN, PHOSPHODIESTER_EXCESS
        return (PHOSPHORUS, -PHOSPHODIESTER_EXCESS) if atom is unit.tail else None
    if atom.name in ("N", "C") and "CA" in unit.map:
        return (CARBON if atom.name == "N" else NITROGEN, 0) if degree == 2 else None
    if atom.type in ("Cg", "Cy") and degree == 3:
        return ANY_ELEMENT, GLYCOSIDIC_EXCESS
    is_free = (atom.type in ("Os", "Oy", "Oh") and degree == 1) or (atom.name == "ND2" and degree == 2)
    return (CARBON, -GLYCOSIDIC_EXCESS) if is_free else None


def stereocentres(unit: Any) -> Iterator[list[int]]:
    """A carbon, and three neighbours that span a positive volume from it. -1 is the neighbour outside the unit."""
    for atom in unit.atoms:
        heavy = [other for other in atom.bond_partners if other.atomic_number > 1]
        is_linked = len(atom.bond_partners) == 3 and atom.type in ("Cg", "Cy")
        if atom.atomic_number != CARBON or len(atom.bond_partners) + is_linked != 4 or len(heavy) + is_linked < 3:
            continue
        arms = {other.idx: position(other) - position(atom) for other in atom.bond_partners}
        arms[-1] = -sum(arm / np.linalg.norm(arm) for arm in arms.values())
        three = ([other.idx for other in heavy] + [-1])[:3]
        yield [atom.idx, *(three if np.linalg.det([arms[n] for n in three]) > 0 else three[::-1])]


def in_context(name: str, key: str, unit: Any) -> tuple[str, int]:
    """The commands that build the unit with its neighbours as `system`, and its place among them."""
    ends = (unit.map["N"], unit.map["C"]) if "CA" in unit.map else (unit.head, unit.tail)
    is_chained = "CA" in unit.map or (name == "lipid21" and key not in LIPID_TAILS)
    before, after = ([SETS[name].neighbour] * bool(is_chained and end and link_of(name, unit, end)) for end in ends)
    names = [*before, key, *(["SA"] if key == "SPM" else after)]  # sphingomyelin has a tail of its own
    commands = f"system = sequence {{ {' '.join(names)} }}"
    if key.endswith("NLN"):
        commands += f"\nsystem = combine {{ system 0YB }}\nbond system.{len(before) + 1}.ND2 system.{len(names) + 1}.C1"
    return commands, len(before)


def impropers(system: AmberParm, place: int) -> Iterator[list[float]]:
    """In tleap's order. -1 is the centre's neighbour outside the unit."""
    residue = system.residues[place]
    for term in system.dihedrals:
        atoms = (term.atom1, term.atom2, term.atom3, term.atom4)
        if term.improper and term.atom3.residue is residue and term.type.phi_k != 0:
            places = [residue.atoms.index(atom) if atom.residue is residue else -1 for atom in atoms]
            yield [*places, term.type.phi_k, term.type.per, round(term.type.phase)]


def unit_rows(name: str, units: dict[str, Any], work: Path) -> dict[str, Any]:
    rows = {
        key: {
            "atoms": [[a.atomic_number, a.type, round(a.charge, 6)] for a in unit.atoms],
            "links": [[atom.idx, *link] for atom in unit.atoms if (link := link_of(name, unit, atom))],
            "bonds": [n for bond in unit.bonds for n in (bond.atom1.idx, bond.atom2.idx)],
            "centres": list(stereocentres(unit)),
            "impropers": [],
        }
        for key, unit in units.items()
    }
    if SETS[name].parameters is not None:
        contexts = [in_context(name, key, unit) for key, unit in units.items()]
        commands = [f"{build}\nsaveamberparm system {n}.prmtop out.rst7" for n, (build, _) in enumerate(contexts)]
        run_leap([PROTEIN, SETS[name].leaprc], commands, work)
        for n, (row, (_, place)) in enumerate(zip(rows.values(), contexts)):
            row["impropers"] = list(impropers(AmberParm(str(work / f"{n}.prmtop")), place))
    return rows


def term_rows(name: str, used: set[str]) -> dict[str, dict[str, Any]]:
    own = SETS[name].parameters
    if own is None:
        return {"types": {}, "terms": {}, "scales": {}}
    terms = AmberParameterSet(*(str(LEAP / "parm" / file) for file in [*BASE_PARAMETERS, own]))

    def rows(table: dict[tuple[str, ...], Any]) -> Iterator[tuple[str, Any]]:
        return ((" ".join(key), row) for key, row in table.items() if key <= key[::-1] and used & set(key))

    types = {key: terms.atom_types[key] for key in used}
    return {
        "types": {key: [row.mass, row.rmin, row.epsilon] for key, row in types.items()},
        "terms": {key: [row.k, row.req] for key, row in rows(terms.bond_types)}
        | {key: [row.k, row.theteq] for key, row in rows(terms.angle_types)}
        | {
            key: [value for term in row for value in (term.phi_k, term.per, term.phase)]
            for key, row in rows(terms.dihedral_types)
        },
        "scales": {
            key: [row[-1].scee, row[-1].scnb]
            for key, row in rows(terms.dihedral_types)
            if (row[-1].scee, row[-1].scnb) != (1.2, 2.0)
        },
    }


def main(root: Path) -> None:
    warnings.filterwarnings("ignore", module="parmed")
    for name in SETS:
        with tempfile.TemporaryDirectory() as folder:
            units = unit_rows(name, read_units(name, Path(folder)), Path(folder))
        used = {atom[1] for unit in units.values() for atom in unit["atoms"]}
        (root / f"assets/chemistry/{name}.json").write_text(as_json(term_rows(name, used) | {"units": units}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
