"""Builds the samples and their reference values. tools/make-assets runs it with the packages it needs."""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmm
from leap import PROTEIN, run_leap
from openmm import app, unit

SHARE = Path(sys.prefix) / "share"
PROTEINS = {
    "villin": SHARE / "openmm/examples/python-examples/input.pdb",
    "dhfr": SHARE / "openmm/examples/benchmarks/5dfr_minimized.pdb",
}
CHARGED = {
    "barnase": SHARE / "apbs/examples/pbsam-barn_bars/barnase.pqr",
    "peptide_rna": SHARE / "apbs/examples/protein-rna/model_outNB.pqr",
}
KCAL = unit.kilocalorie_per_mole
TERMS = {
    "HarmonicBondForce": "bond",
    "HarmonicAngleForce": "angle",
    "PeriodicTorsionForce": "torsion",
    "NonbondedForce": "nonbonded",
    "GBSAOBCForce": "gb",
}


def pack(text: str, target: Path) -> None:
    target.write_bytes(gzip.compress(text.encode(), mtime=0))


def build_topology(source: Path, work: Path) -> tuple[Path, Path]:
    """The protein alone in ff14SB, with hydrogens as tleap places them."""
    pdb = app.PDBFile(str(source))
    model = app.Modeller(pdb.topology, pdb.positions)
    model.deleteWater()
    model.delete([atom for atom in model.topology.atoms() if atom.element.symbol in ("H", "Cl", "Na")])
    model.topology.setPeriodicBoxVectors(None)
    with open(work / "heavy.pdb", "w") as out:
        app.PDBFile.writeFile(model.topology, model.positions, out)
    run_leap([PROTEIN], ["protein = loadpdb heavy.pdb", "saveamberparm protein out.prmtop out.rst7"], work)
    return work / "out.prmtop", work / "out.rst7"


def context_for(prmtop: Path, rst7: Path, solvent: str, platform: str) -> openmm.Context:
    system = app.AmberPrmtopFile(str(prmtop)).createSystem(
        implicitSolvent=app.OBC2 if solvent == "obc2" else None, removeCMMotion=False
    )
    for group, force in enumerate(system.getForces()):
        force.setForceGroup(group)
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName(platform))
    context.setPositions(app.AmberInpcrdFile(str(rst7)).positions)
    return context


def facing_the_camera(positions: np.ndarray, charges: np.ndarray) -> np.ndarray:
    """Turned so that the dipole lies along x and the first slice, across z, cuts the molecule broadside."""
    centred = positions - positions.mean(axis=0)
    x = charges @ centred / np.linalg.norm(charges @ centred)
    y = np.linalg.svd(centred - np.outer(centred @ x, x), full_matrices=False).Vh[0]
    return np.asarray(centred @ np.array([x, y, np.cross(x, y)]).T)


def minimised(prmtop: Path, rst7: Path, title: str) -> str:
    context = context_for(prmtop, rst7, "obc2", "CPU")
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=150)
    relaxed = context.getState(getPositions=True).getPositions(asNumpy=True).value_in_unit(unit.angstrom)
    pairs = next(force for force in context.getSystem().getForces() if isinstance(force, openmm.NonbondedForce))
    charges = [pairs.getParticleParameters(atom)[0] / unit.elementary_charge for atom in range(len(relaxed))]
    positions = facing_the_camera(relaxed, np.array(charges))
    fields = [f"{x:12.7f}" for position in positions for x in position]
    lines = ["".join(fields[first : first + 6]) for first in range(0, len(fields), 6)]
    return "\n".join([title, f"{len(positions):6d}", *lines, ""])


def reference(prmtop: Path, rst7: Path, solvent: str) -> dict[str, object]:
    """Energies by term, and the force on every tenth atom, from OpenMM's float64 platform."""
    context = context_for(prmtop, rst7, solvent, "Reference")
    energy = {
        TERMS[type(force).__name__]: context.getState(getEnergy=True, groups={group})
        .getPotentialEnergy()
        .value_in_unit(KCAL)
        for group, force in enumerate(context.getSystem().getForces())
    }
    forces = context.getState(getForces=True).getForces().value_in_unit(KCAL / unit.angstrom)
    return {"energy": energy, "every_tenth_force": [[round(x, 7) for x in force] for force in forces[::10]]}


def main(root: Path) -> None:
    samples = root / "assets/samples"
    for name, source in CHARGED.items():
        pack(source.read_text(), samples / f"{name}.pqr.gz")
    for name, source in PROTEINS.items():
        with tempfile.TemporaryDirectory() as folder:
            prmtop, rst7 = build_topology(source, Path(folder))
            rst7.write_text(minimised(prmtop, rst7, name))
            pack(prmtop.read_text(), samples / f"{name}.prmtop.gz")
            pack(rst7.read_text(), samples / f"{name}.rst7.gz")
            if name == "villin":
                references = {solvent: reference(prmtop, rst7, solvent) for solvent in ("vacuum", "obc2")}
                (root / "tests/data/villin_openmm.json").write_text(json.dumps(references) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
