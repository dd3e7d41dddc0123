"""Converts Amber's box of liquid TIP3P water to assets/water_box.json, and its other models to water_models.json."""

import json
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from leap import run_leap
from parmed.amber import AmberOFFLibrary, AmberParm

# Each model's residue in Amber's library.
MODELS = {"spce": "SPC", "opc3": "OP3", "tip4pew": "T4E", "opc": "OPC"}


def model_table(model: str, work: Path) -> dict[str, object]:
    """The water, and the Na+ and Cl- that go with it, as tleap gives them to a topology."""
    commands = [f"all = combine {{ {MODELS[model]} NA CL }}", "saveamberparm all water.prmtop water.rst7"]
    run_leap([f"water.{model}"], commands, work)
    system = AmberParm(str(work / "water.prmtop"))
    residues = {}
    for residue in system.residues:
        first = residue.atoms[0].idx
        bonds = sorted(
            [*sorted([bond.atom1.idx - first, bond.atom2.idx - first]), bond.type.k, bond.type.req]
            for bond in system.bonds
            if bond.atom1.residue is residue
        )
        atoms = [[atom.name, atom.type, atom.atomic_number, round(atom.charge, 6)] for atom in residue.atoms]
        residues["TP3" if bonds else residue.name] = {"atoms": atoms, "bonds": bonds}
    types = {atom.type: [atom.mass, round(atom.rmin, 7), round(atom.epsilon, 8)] for atom in system.atoms}
    return {"types": types, "residues": residues}


def main(root: Path) -> None:
    warnings.simplefilter("ignore")  # about the library's other boxes
    box = AmberOFFLibrary.parse(str(Path(sys.prefix) / "dat/leap/lib/solvents.lib"))["TIP3PBOX"]
    side = float(box.box[0])
    rows = []
    for water in box:
        atoms = np.array([[atom.xx, atom.xy, atom.xz] for atom in water])
        inside = atoms - side * np.floor(atoms[0] / side)
        rows.append(json.dumps(inside.round(4).flatten().tolist(), separators=(",", ":")))
    (root / "assets/water_box.json").write_text(f'{{"side":{side},"waters":[\n' + ",\n".join(rows) + "\n]}\n")
    with tempfile.TemporaryDirectory() as work:
        rows = [f'"{name}":' + json.dumps(model_table(name, Path(work)), separators=(",", ":")) for name in MODELS]
    (root / "assets/water_models.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
