"""Converts OpenFF's AshGC 1.0 network and Sage 2.3 force field, and makes the charges of the molecules that the network
gets wrong. All go to assets/chemistry.
"""

import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from make_force_field import as_json
from openff.nagl import GNNModel
from openff.nagl_models import validate_nagl_model_path
from openff.toolkit import ForceField
from rdkit import Chem
from rdkit.Chem import AllChem

NETWORK, SAGE = "openff-gnn-am1bcc-1.0.0.pt", "openff_unconstrained-2.3.0.offxml"
# Too small or too unlike drugs for the network, and too large for OpenFF's own table.
BY_ANTECHAMBER = [
    "O=[N+]([O-])[O-]",
    "O=C([O-])[O-]",
    "O=C([O-])O",
    "O=S([O-])[O-]",
    "O=S(=O)([O-])[O-]",
    "O=S(=O)([O-])[S-]",
    "O=P([O-])([O-])[O-]",
    "O=P([O-])([O-])O",
    "O=P([O-])(O)O",
    "O=Cl(=O)(=O)[O-]",
    "C[S+](C)C",
    "C[S+](CC[C@H]([NH3+])C(=O)[O-])C[C@H]1O[C@@H](n2cnc3c(N)ncnc32)[C@H](O)[C@@H]1O",
]


def matrix_bytes(weights: np.ndarray) -> bytes:
    """Inputs, outputs and planes; then for each plane and input, a scale and a byte for each output.

    The planes add up. A small matrix has a second one for what the first has rounded away.
    """
    left = weights.T.astype(float)
    planes = 1 if left.size > 100_000 else 2
    data = struct.pack("<3i", *left.shape, planes)
    for _ in range(planes):
        scales = (np.maximum(np.abs(left).max(axis=1), 1e-12) / 127).astype("<f4")
        steps = np.rint(left / scales[:, None]).astype("i1")
        data += b"".join(scale.tobytes() + row.tobytes() for scale, row in zip(scales, steps))
        left = left - steps * scales[:, None].astype(float)
    return data


def network_bytes(model: Any) -> bytes:
    """Each layer is its bias, as a matrix of one input, then its weights for an atom and for its neighbours."""
    tensors = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    names = [
        f"convolution_module.gcn_layers.{layer}.fc_{part}"
        for layer in range(6)
        for part in ("self.bias", "self.weight", "neigh.weight")
    ]
    names += [
        f"readout_modules.am1bcc_charges.readout_layers.{n}.{part}" for n in (0, 3) for part in ("bias", "weight")
    ]
    return b"".join(matrix_bytes(tensors[name].reshape(len(tensors[name]), -1)) for name in names)


def sage_tables() -> dict[str, dict[str, Any]]:
    """In Å, degrees and kcal/mol, with Amber's formulas. Of the patterns that match, the last holds."""
    sage = ForceField(SAGE)

    def series(row: Any, shares: float) -> list[float]:
        divisors = row.idivf or [shares] * len(row.k)
        terms = zip(row.k, divisors, row.periodicity, row.phase)
        return [x for k, d, n, phase in terms if k.m != 0 for x in (k.m_as("kcal/mol") / d, n, phase.m_as("degree"))]

    readers: dict[str, Callable[[Any], list[float]]] = {
        "vdW": lambda row: [row.rmin_half.m_as("angstrom"), row.epsilon.m_as("kcal/mol")],
        "Bonds": lambda row: [row.k.m_as("kcal/mol/angstrom**2") / 2, row.length.m_as("angstrom")],
        "Angles": lambda row: [row.k.m_as("kcal/mol/radian**2") / 2, row.angle.m_as("degree")],
        "ProperTorsions": lambda row: series(row, 1),
        "ImproperTorsions": lambda row: series(row, 3),
    }
    return {
        kind: {
            f"{n:03} {row.id}": [row.smirks, needed_elements(row.smirks), read(row)]
            for n, row in enumerate(sage[kind].parameters)
        }
        for kind, read in readers.items()
    }


def needed_elements(smirks: str) -> list[int]:
    """Those that any match must have, so that most patterns need not be tried."""
    atoms = (atom.GetSmarts() for atom in Chem.MolFromSmarts(smirks).GetAtoms())
    plain = (re.fullmatch(r"\[#(\d+)(?:[&;][^,]*)?(?::\d)?\]", atom) for atom in atoms)
    return sorted({int(found[1]) for found in plain if found})


def am1_bcc(molecule: Any) -> list[float]:
    """Equivalent atoms get their mean. The shape is not optimised, since a zwitterion would then lose its proton."""
    AllChem.EmbedMolecule(molecule, randomSeed=1)
    AllChem.UFFOptimizeMolecule(molecule)
    steps = 0 if molecule.GetNumAtoms() > 20 else 500
    with tempfile.TemporaryDirectory() as folder:
        Chem.MolToMolFile(molecule, f"{folder}/in.sdf")
        words = f"antechamber -i in.sdf -fi sdf -o out.mol2 -fo mol2 -c bcc -dr no -nc {Chem.GetFormalCharge(molecule)}"
        keywords = f"qm_theory='AM1', maxcyc={steps}, ndiis_attempts=700"
        subprocess.run([*words.split(), "-ek", keywords], cwd=folder, check=True, capture_output=True)
        lines = Path(folder, "out.mol2").read_text().split("@<TRIPOS>")[2].splitlines()[1:]
    charges = np.array([float(line.split()[-1]) for line in lines])
    skeleton = Chem.RWMol(molecule)
    for bond in skeleton.GetBonds():
        bond.SetBondType(Chem.BondType.SINGLE)
    for atom in skeleton.GetAtoms():
        atom.SetFormalCharge(0)
    ranks = np.array(Chem.CanonicalRankAtoms(skeleton, breakTies=False, includeChirality=False))
    return [float(charges[ranks == rank].mean()) for rank in ranks]


def charge_templates(model: Any) -> dict[str, dict[str, Any]]:
    """By elements and net charge, as "1 6 8 8 -1". A pattern's bonds have no orders, so any resonance form matches."""
    molecules = [Chem.AddHs(Chem.MolFromSmiles(smiles)) for smiles in BY_ANTECHAMBER]
    found = [(molecule, am1_bcc(molecule)) for molecule in molecules]
    for entry in model.lookup_tables["am1bcc_charges"].properties.values():
        molecule = Chem.MolFromSmiles(entry.mapped_smiles, sanitize=False)
        counts = Counter(atom.GetSymbol() for atom in molecule.GetAtoms() if atom.GetAtomicNum() > 1)
        is_usual = sum(count for symbol, count in counts.items() if symbol not in "CNO") <= 1
        if counts and is_usual and abs(Chem.GetFormalCharge(molecule)) <= 1:
            found.append((molecule, [float(entry.property_value[a.GetAtomMapNum() - 1]) for a in molecule.GetAtoms()]))

    table: dict[str, dict[str, list[float]]] = {}
    seen = set()
    for molecule, charges in sorted(found, key=lambda pair: sum(abs(a.GetFormalCharge()) for a in pair[0].GetAtoms())):
        elements = [atom.GetAtomicNum() for atom in molecule.GetAtoms()]
        key = " ".join(map(str, [*sorted(elements), Chem.GetFormalCharge(molecule)]))
        pattern = Chem.RWMol()
        for number, element in enumerate(elements, 1):
            pattern.AddAtom(Chem.AtomFromSmarts(f"[#{element}:{number}]"))
        for bond in molecule.GetBonds():
            pattern.AddBond(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), Chem.BondType.SINGLE)
        smarts = Chem.MolToSmarts(pattern).replace("-", "~")
        kinds = sorted(
            (a.GetAtomicNum(), sorted(n.GetAtomicNum() for n in a.GetNeighbors())) for a in molecule.GetAtoms()
        )
        if (key, str(kinds)) not in seen:
            seen.add((key, str(kinds)))
            table.setdefault(key, {})[smarts] = [round(charge, 4) for charge in charges]
    return {"templates": table}


def main(root: Path) -> None:
    folder = root / "assets/chemistry"
    model = GNNModel.load(validate_nagl_model_path(NETWORK), eval_mode=True)
    (folder / "ashgc.bin").write_bytes(network_bytes(model))
    (folder / "sage.json").write_text(as_json(sage_tables()))
    (folder / "charge_templates.json").write_text(as_json(charge_templates(model)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
