"""Has OpenFF's toolkit charge and type ten ligands, and OpenMM compute the forces on each beside a peptide."""

import gzip
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import openmm
import parmed
from leap import PROTEIN, run_leap
from make_openff import SAGE
from openff.toolkit import ForceField, Molecule
from openmm import app, unit
from rdkit import Chem
from rdkit.Chem import AllChem

LIGANDS = {
    "imatinib": "Cc1ccc(NC(=O)c2ccc(C[NH+]3CCN(C)CC3)cc2)cc1Nc1nccc(-c2cccnc2)n1",
    "vemurafenib": "CCCS(=O)(=O)Nc1ccc(F)c(C(=O)c2c[nH]c3ncc(-c4ccc(Cl)cc4)cc23)c1F",
    "ATP": "Nc1ncnc2c1ncn2[C@@H]1O[C@H](COP(=O)([O-])OP(=O)([O-])OP(=O)([O-])[O-])[C@@H](O)[C@H]1O",
    "penicillin G": "CC1(C)S[C@@H]2[C@H](NC(=O)Cc3ccccc3)C(=O)N2[C@H]1C(=O)[O-]",
    "omeprazole": "COc1ccc2[nH]c([S@@](=O)Cc3ncc(C)c(OC)c3C)nc2c1",
    "efavirenz": "O=C1Nc2ccc(Cl)cc2[C@@](C#CC2CC2)(C(F)(F)F)O1",
    "zidovudine": "Cc1cn([C@H]2C[C@H](N=[N+]=[N-])[C@@H](CO)O2)c(=O)[nH]c1=O",
    "entacapone": "CCN(CC)C(=O)/C(C#N)=C/c1cc(O)c([O-])c([N+](=O)[O-])c1",
    "arginine": "NC(=[NH2+])NCCC[C@H]([NH3+])C(=O)[O-]",
    "a tetrazolate with bromine and iodine": "Brc1cc(I)cc(SSC/C=C/c2nnn[n-]2)c1",
}


def placed(smiles: str, peptide: np.ndarray) -> Any:
    """In a conformation that is off its minimum, and 3 Å from the peptide."""
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMolecule(molecule, randomSeed=1)
    at = molecule.GetConformer().GetPositions()
    at += peptide.mean(axis=0) - at.mean(axis=0)
    while np.linalg.norm(at[:, None] - peptide, axis=2).min() < 3:
        at[:, 2] += 0.25
    molecule.GetConformer().SetPositions(at.round(4))
    return molecule


def force_in(system: Any, kind: type) -> Any:
    return next(force for force in system.getForces() if isinstance(force, kind))


def append(system: Any, ligand: Any) -> None:
    first = system.getNumParticles()
    for n in range(ligand.getNumParticles()):
        system.addParticle(ligand.getParticleMass(n))
    for kind, term, atoms in (
        (openmm.NonbondedForce, "Particle", 0),
        (openmm.NonbondedForce, "Exception", 2),
        (openmm.HarmonicBondForce, "Bond", 2),
        (openmm.HarmonicAngleForce, "Angle", 3),
        (openmm.PeriodicTorsionForce, "Torsion", 4),
    ):
        source = force_in(ligand, kind)
        for n in range(getattr(source, f"getNum{term}s")()):
            values = getattr(source, f"get{term}Parameters")(n)
            getattr(force_in(system, kind), f"add{term}")(*(atom + first for atom in values[:atoms]), *values[atoms:])


def mol2_of(molecule: Any, charges: list[float]) -> str:
    Chem.Kekulize(molecule)
    lines = ["@<TRIPOS>MOLECULE", "LIG", f"{len(charges)} {molecule.GetNumBonds()} 1", "SMALL", "USER_CHARGES"]
    lines.append("@<TRIPOS>ATOM")
    for n, (atom, (x, y, z)) in enumerate(zip(molecule.GetAtoms(), molecule.GetConformer().GetPositions()), 1):
        symbol = atom.GetSymbol()
        lines.append(f"{n} {symbol}{n} {x:.4f} {y:.4f} {z:.4f} {symbol} 1 LIG {charges[n - 1]:.7f}")
    lines.append("@<TRIPOS>BOND")
    for n, bond in enumerate(molecule.GetBonds(), 1):
        lines.append(f"{n} {bond.GetBeginAtomIdx() + 1} {bond.GetEndAtomIdx() + 1} {bond.GetBondTypeAsDouble():.0f}")
    return "\n".join(lines) + "\n"


def reference(smiles: str, work: Path) -> dict[str, Any]:
    peptide = parmed.load_file(str(work / "peptide.pdb")).coordinates
    molecule = placed(smiles, peptide)
    ligand = ForceField(SAGE).create_openmm_system(
        Molecule.from_rdkit(molecule, allow_undefined_stereo=True).to_topology()
    )
    pairs = force_in(ligand, openmm.NonbondedForce)
    charges = [
        pairs.getParticleParameters(n)[0].value_in_unit(unit.elementary_charge) for n in range(pairs.getNumParticles())
    ]
    system = app.AmberPrmtopFile(str(work / "peptide.prmtop")).createSystem(nonbondedMethod=app.NoCutoff)
    append(system, ligand)
    context = openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatformByName("Reference"))
    context.setPositions(np.vstack([peptide, molecule.GetConformer().GetPositions()]) * unit.angstrom)
    forces = context.getState(getForces=True).getForces(asNumpy=True)
    return {
        "mol2": mol2_of(molecule, charges),
        "sdf": Chem.MolToMolBlock(molecule),
        "smiles": smiles,
        "forces": forces.value_in_unit(unit.kilocalorie_per_mole / unit.angstrom).round(5).tolist(),
    }


def relax_peptide(work: Path) -> None:
    """tleap's own conformation has clashes, whose forces would hide all others."""
    peptide = parmed.load_file(str(work / "peptide.prmtop"), xyz=str(work / "p.rst7"))
    context = openmm.Context(
        peptide.createSystem(implicitSolvent=app.OBC2),
        openmm.VerletIntegrator(1),
        openmm.Platform.getPlatformByName("Reference"),
    )
    context.setPositions(peptide.positions)
    openmm.LocalEnergyMinimizer.minimize(context)
    peptide.positions = context.getState(getPositions=True).getPositions()
    peptide.save(str(work / "peptide.pdb"))


def main(root: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        commands = ["p = sequence { ACE LYS ASP TYR NME }", "saveamberparm p peptide.prmtop p.rst7"]
        run_leap([PROTEIN], commands, work)
        relax_peptide(work)
        ligands = {name: reference(smiles, work) for name, smiles in LIGANDS.items()}
        text = json.dumps({"peptide": (work / "peptide.pdb").read_text(), "ligands": ligands})
    (root / "tests/data/ligands_openff.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
