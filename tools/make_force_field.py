"""Converts Amber's ff14SB, OL15, OL3, TIP3P and ions to assets/force_field.json.

tleap builds each residue beside each kind of neighbour, and the parameters are read from the topologies that it
writes. So the table has no wildcards or overrides left, and each improper has its atoms in tleap's order.

The states that ff14SB lacks keep its atom types. Tyrosinate has the charges of Amber's constant-pH dynamics (Mongan,
Case and McCammon, 2004). Neutral arginine differs from arginine as ethylguanidine does from its ion in AshGC.
A neutral end differs from a charged one as LYN does from LYS, or ASH from ASP.
"""

import copy
import itertools
import json
import re
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from leap import DNA, PROTEIN, RNA, WATER, run_leap
from openff.toolkit import Molecule
from parmed.amber import AmberOFFLibrary, AmberParm, titratable_residues
from parmed.modeller import ResidueTemplate
from scipy.optimize import least_squares

LEAP = Path(sys.prefix) / "dat/leap"
FORCE_FIELDS = [PROTEIN, DNA, RNA, WATER]
LIBRARIES = {
    "amino12": "protein",
    "aminont12": "protein",
    "aminoct12": "protein",
    "DNA.OL15": "nucleic",
    "RNA": "nucleic",
    "atomic_ions": "ion",
}
UNWANTED = {
    "OHE",
    "H3O+",
    "HE+",
    "HZ+",
    "NH4",
    "Na+",
    "K+",
    "Cl-",
    *(f"{base}N" for base in ["A", "C", "G", "U", "DA", "DC", "DG", "DT"]),
}
# Amber has these states only inside a chain.
STANDARD_STATE = {"ASH": "ASP", "GLH": "GLU", "LYN": "LYS", "CYM": "CYS", "TYM": "TYR", "ARN": "ARG"}
# Between them, these have every atom type that a term can reach across a peptide bond.
NEIGHBOURS = {
    "ACE",
    "NME",
    "NHE",
    "HYP",
    "CHYP",
    *(end + name for end in ("", "N", "C") for name in ("ALA", "GLY", "PRO")),
}
PREVIOUS, NEXT = -1, -2  # in an improper: the atom bonded to the residue's head, and to its tail


def position(atom: Any) -> np.ndarray:
    return np.array([atom.xx, atom.xy, atom.xz])


def backbone_frame(residue: ResidueTemplate) -> np.ndarray:
    n, ca, c = (position(residue.map[name]) for name in ("N", "CA", "C"))
    x = (n - ca) / np.linalg.norm(n - ca)
    z = np.cross(x, c - ca) / np.linalg.norm(np.cross(x, c - ca))
    return np.array([x, np.cross(z, x), z])


def at_chain_end(state: ResidueTemplate, standard: ResidueTemplate, end: ResidueTemplate) -> ResidueTemplate:
    """`state`, with the changes to atoms, types and charges that turn `standard` into `end`."""
    result = ResidueTemplate(end.name[0] + state.name)
    turn = backbone_frame(end).T @ backbone_frame(state)
    for atom in state.atoms:
        if atom.name in end.map or atom.name not in standard.map:
            result.add_atom(copy.copy(atom))
    for atom in end.atoms:
        if atom.name not in standard.map:
            added = copy.copy(atom)
            added.xx, added.xy, added.xz = (position(atom) - position(end.map["CA"])) @ turn + position(state.map["CA"])
            result.add_atom(added)
        elif atom.name in result.map:
            result.map[atom.name].charge += atom.charge - standard.map[atom.name].charge
            if atom.type != standard.map[atom.name].type:
                result.map[atom.name].type = atom.type
    result.map["CB"].charge += round(result.net_charge) - result.net_charge
    for first, second in sorted({tuple(sorted((b.atom1.name, b.atom2.name))) for b in [*state.bonds, *end.bonds]}):
        if first in result.map and second in result.map:
            result.add_bond(first, second)
    result.head = None if end.head is None else result.map["N"]
    result.tail = None if end.tail is None else result.map["C"]
    return result


def changed(unit: ResidueTemplate, name: str, changes: dict[str, float], removed: str, rest: str) -> ResidueTemplate:
    """A copy with other charges, and without one atom if that is named. The atom `rest` makes its charge whole."""
    result = ResidueTemplate(name)
    for atom in unit.atoms:
        if atom.name != removed:
            result.add_atom(copy.copy(atom))
            result.map[atom.name].charge += changes.get(atom.name, 0)
    for bond in unit.bonds:
        if removed not in (bond.atom1.name, bond.atom2.name):
            result.add_bond(bond.atom1.name, bond.atom2.name)
    result.head = None if unit.head is None else result.map["N"]
    result.tail = None if unit.tail is None else result.map["C"]
    if rest:
        result.map[rest].charge += round(unit.net_charge) - 1 - result.net_charge
    return result


def tyrosinate(tyrosine: ResidueTemplate) -> ResidueTemplate:
    neutral, anion = (state.charges for state in titratable_residues.TYR.states)
    changes = dict(zip(titratable_residues.TYR.atom_list, np.subtract(anion, neutral).tolist(), strict=True))
    return changed(tyrosine, "TYM", changes, "HH", "CB")


def neutral_arginine(arginine: ResidueTemplate) -> ResidueTemplate:
    names = ["CD", "HD2", "HD3", "NE", "HE", "CZ", "NH2", "HH21", "HH22", "NH1", "HH11"]
    shared = "[C:12]([H:13])([H:14])([H:15])[C:1]([H:2])([H:3])[N:4]([H:5])[C:6]([N:7]([H:8])[H:9])="
    charges = []
    for end in ("[N:10][H:11]", "[N+:10]([H:11])[H:16]"):
        molecule = Molecule.from_mapped_smiles(shared + end, allow_undefined_stereo=True)
        molecule.assign_partial_charges("openff-gnn-am1bcc-1.0.0.pt")
        charges.append(molecule.partial_charges.m[: len(names)])
    return changed(arginine, "ARN", dict(zip(names, (charges[0] - charges[1]).tolist(), strict=True)), "HH12", "CG")


def neutral_end(end: ResidueTemplate, units: dict[str, ResidueTemplate]) -> ResidueTemplate:
    def change(state: str, atom: str) -> float:
        return float(units[state].map[atom].charge - units[STANDARD_STATE[state]].map[atom].charge)

    name = end.name[0].lower() + end.name[1:]
    if end.head is None:
        changes = {"N": change("LYN", "NZ")} | dict.fromkeys(("H1", "H2"), change("LYN", "HZ2"))
        return changed(end, name, changes, "H3", "CA")
    result = changed(end, name, {"O": change("ASH", "OD1"), "OXT": change("ASH", "OD2")}, "", "")
    result.map["O"].type, result.map["OXT"].type = "O", "OH"
    hydrogen = copy.copy(units["ASH"].map["HD2"])
    hydrogen.name = "HXT"
    along = position(end.map["C"]) - position(end.map["CA"])
    hydrogen.xx, hydrogen.xy, hydrogen.xz = position(end.map["OXT"]) + 0.96 * along / np.linalg.norm(along)
    result.add_atom(hydrogen)
    result.add_bond("OXT", "HXT")
    result.map["C"].charge += round(end.net_charge) + 1 - result.net_charge
    return result


def read_templates(work: Path) -> dict[str, tuple[str, ResidueTemplate]]:
    """The kind and template of each residue. Those that Amber lacks are also written to derived.lib."""
    warnings.filterwarnings("ignore", module="parmed.amber.offlib")  # about boxes of solvent, which are not used
    found = {"TP3": ("water", AmberOFFLibrary.parse(str(LEAP / "lib/solvents.lib"))["TP3"])}
    for library, kind in LIBRARIES.items():
        units = AmberOFFLibrary.parse(str(LEAP / f"lib/{library}.lib"))
        found |= {name: (kind, unit) for name, unit in units.items() if name not in UNWANTED}
    amino_acids = {name: unit for name, (kind, unit) in found.items() if kind == "protein"}
    derived = {"TYM": tyrosinate(amino_acids["TYR"]), "ARN": neutral_arginine(amino_acids["ARG"])}
    amino_acids |= derived
    derived |= {
        end + state: at_chain_end(amino_acids[state], amino_acids[standard], amino_acids[end + standard])
        for state, standard in STANDARD_STATE.items()
        for end in "NC"
    }
    ends = [neutral_end(unit, amino_acids) for name, unit in (amino_acids | derived).items() if len(name) == 4]
    derived |= {unit.name: unit for unit in ends}
    AmberOFFLibrary.write(derived, str(work / "derived.lib"))
    return found | {name: ("protein", unit) for name, unit in derived.items()}


def systems(templates: dict[str, tuple[str, ResidueTemplate]]) -> Iterator[tuple[list[str], str]]:
    """The residues of each system to build, and the commands that build it as `system`."""
    for name, (kind, _) in templates.items():
        if kind in ("ion", "water"):
            yield [name], f"system = copy {name}"
    for (first, (kind, a)), (second, (other_kind, b)) in itertools.product(templates.items(), repeat=2):
        wanted = kind == "nucleic" or (kind == "protein" and {first, second} & NEIGHBOURS)
        if wanted and kind == other_kind and a.tail is not None and b.head is not None:
            yield [first, second], f"system = sequence {{ {first} {second} }}"
    for first, second in itertools.combinations_with_replacement(("CYX", "NCYX", "CCYX", "nCYX", "cCYX"), 2):
        yield [first, second], f"system = combine {{ {first} {second} }}\nbond system.1.SG system.2.SG"


def key_of(*atoms: Any) -> str:
    types = [atom.type for atom in atoms]
    return " ".join(min(types, types[::-1]))


class Tables:
    def __init__(self) -> None:
        self.rows: dict[str, dict[str, Any]] = {name: {} for name in ("types", "born", "bonds", "angles", "torsions")}
        self.impropers: dict[str, dict[int, list[float]]] = {}
        declared = "".join((LEAP / f"cmd/leaprc.{name}").read_text() for name in FORCE_FIELDS)
        self.planar = set(re.findall(r'\{\s*"(\S+)"\s+"\w*"\s+"sp2"', declared))

    def put(self, table: str, key: str, value: Any) -> None:
        if self.rows[table].setdefault(key, value) != value:
            raise ValueError(f"{table} has two entries for {key}: {self.rows[table][key]} and {value}")

    def learn(self, names: list[str], system: AmberParm) -> None:
        for atom in system.atoms:
            self.put(
                "types", atom.type, [atom.mass, round(atom.rmin, 5), round(atom.epsilon, 8), atom.type in self.planar]
            )
            on_nitrogen = atom.element == 1 and atom.bond_partners[0].element == 7
            self.put("born", atom.element_name + "-N" * on_nitrogen, [atom.solvent_radius, atom.screen])
        for bond in system.bonds:
            self.put("bonds", key_of(bond.atom1, bond.atom2), [bond.type.k, bond.type.req])
        for angle in system.angles:
            self.put(
                "angles", key_of(angle.atom1, angle.atom2, angle.atom3), [angle.type.k, round(angle.type.theteq, 3)]
            )
        series: dict[tuple[Any, ...], list[list[float]]] = {}
        for term in system.dihedrals:
            atoms = (term.atom1, term.atom2, term.atom3, term.atom4)
            if term.improper:
                self.learn_improper(names, atoms, term.type)
                continue
            terms = series.setdefault(atoms, [])
            if term.type.phi_k != 0:
                terms.append([term.type.phi_k, term.type.per, round(term.type.phase, 3)])
        for atoms, terms in series.items():
            self.put("torsions", key_of(*atoms), sorted(terms))

    def learn_improper(self, names: list[str], atoms: tuple[Any, ...], term: Any) -> None:
        if (term.per, round(term.phase)) != (2, 180):
            raise ValueError(f"an improper of {names} does not keep its atoms in a plane")
        centre = next(atom for atom in atoms if all(other is atom or other in atom.bond_partners for other in atoms))
        residue = centre.residue
        outside = PREVIOUS if residue.idx == 1 else NEXT
        places = [residue.atoms.index(atom) if atom.residue is residue else outside for atom in atoms]
        if term.phi_k != 0:
            self.impropers.setdefault(names[residue.idx], {}).setdefault(
                residue.atoms.index(centre), [*places, term.phi_k]
            )


def relaxed(unit: ResidueTemplate, tables: Tables) -> np.ndarray:
    """Positions near the template's, with the force field's lengths and angles. Amber's sugars have angles of 82°."""
    rest = {
        frozenset(pair): tables.rows["bonds"][key_of(*pair)][1] for pair in ((b.atom1, b.atom2) for b in unit.bonds)
    }
    springs = [(first.idx, second.idx, distance, 2.0) for (first, second), distance in rest.items()]
    for centre in unit.atoms:
        for first, second in itertools.combinations(centre.bond_partners, 2):
            a, b = rest[frozenset((first, centre))], rest[frozenset((second, centre))]
            angle = np.radians(tables.rows["angles"][key_of(first, centre, second)][1])
            springs.append((first.idx, second.idx, np.sqrt(a * a + b * b - 2 * a * b * np.cos(angle)), 1.0))
    i, j, distances, stiffness = map(np.array, zip(*springs))
    start = np.array([position(atom) for atom in unit.atoms])

    def strains(flat: np.ndarray) -> np.ndarray:
        x = flat.reshape(-1, 3)
        return np.concatenate(
            [stiffness * (np.linalg.norm(x[i] - x[j], axis=1) - distances), 0.05 * (x - start).ravel()]
        )

    return np.asarray(least_squares(strains, start.ravel()).x.reshape(-1, 3))


def residue_row(kind: str, unit: ResidueTemplate, tables: Tables) -> dict[str, Any]:
    linked = kind in ("protein", "nucleic")
    positions = relaxed(unit, tables) if kind == "nucleic" else np.array([position(atom) for atom in unit.atoms])
    return {
        "kind": kind,
        "head": unit.head.idx if linked and unit.head is not None else -1,
        "tail": unit.tail.idx if linked and unit.tail is not None else -1,
        "atoms": [
            [a.name, a.type, a.element, round(a.charge, 6), *positions[a.idx].round(3).tolist()] for a in unit.atoms
        ],
        "bonds": [[bond.atom1.idx, bond.atom2.idx] for bond in unit.bonds],
        "impropers": [row for _, row in sorted(tables.impropers.get(unit.name, {}).items())],
    }


def as_json(tables: dict[str, dict[str, Any]]) -> str:
    """With a line for each row, so that a change can be read."""
    parts = []
    for name, table in tables.items():
        rows = (f"{json.dumps(key)}:{json.dumps(row, separators=(',', ':'))}" for key, row in sorted(table.items()))
        parts.append(f'"{name}":{{\n' + ",\n".join(rows) + "\n}")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def main(root: Path) -> None:
    tables = Tables()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        templates = read_templates(work)
        wanted = list(systems(templates))
        commands = [f"{build}\nsaveamberparm system {n}.prmtop out.rst7" for n, (_, build) in enumerate(wanted)]
        run_leap(FORCE_FIELDS, ["loadoff derived.lib", *commands], work)
        for n, (names, _) in enumerate(wanted):
            system = AmberParm(str(work / f"{n}.prmtop"))
            if [atom.name for atom in system.atoms] != [atom.name for name in names for atom in templates[name][1]]:
                raise ValueError(f"tleap changed the order of the atoms of {names}")
            tables.learn(names, system)
    residues = {name: residue_row(kind, unit, tables) for name, (kind, unit) in templates.items()}
    (root / "assets/force_field.json").write_text(as_json(tables.rows | {"residues": residues}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
