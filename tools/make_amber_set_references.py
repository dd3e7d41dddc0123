"""Has tleap build a molecule from each of Amber's further sets, and OpenMM compute its forces in a vacuum."""

import gzip
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import openmm
import parmed
from leap import PROTEIN, RNA, run_leap
from openmm import app, unit

# It has one NAG, since tleap orders the atoms of an improper differently in a second.
GLYCOPEPTIDE = """p = sequence { ACE NLN NME }
g = sequence { 4YB 0MB }
translate g { 4 6 3 }
m = combine { p g }
bond m.2.ND2 m.4.C1"""

# The set, the commands that build `m`, and the residues as a PDB file would name them. "+" joins one to the last.
MOLECULES = {
    "phosphopeptide": ("phosaa14SB", "m = sequence { ACE SEP ALA TPO PTR NME }", "ACE SEP ALA TPO PTR NME"),
    "glycopeptide": ("GLYCAM_06j-1", GLYCOPEPTIDE, "ACE ASN NME NAG BMA"),
    "sialyl lactose": ("GLYCAM_06j-1", "m = sequence { ROH 4GB 3LB 0SA }", "BGC + GAL SIA"),
    "POPC": ("lipid21", "m = sequence { PA PC OL }", "LIG + +"),
    "cholesterol": ("lipid21", "m = sequence { CHL }", "LIG"),
    "modified RNA": ("modrna08", "m = sequence { G5 PSU 5MC A3 }", "G PSU 5MC A"),
}
STANDARD = {"ACE", "ALA", "ASN", "NME", "G", "A"}


def pdb_lines(system: Any, names: list[str], positions: np.ndarray) -> str:
    """Atoms of sugars and lipids are named by their elements and numbers, so that names cannot help."""
    lines, number, name = [], 0, ""
    for residue, wanted in zip(system.residues, names, strict=True):
        number, name = (number, name) if wanted == "+" else (number + 1, wanted)
        is_in_chain = name in STANDARD or any(atom.name in ("CA", "C1'") for atom in residue.atoms)
        for atom in residue.atoms:
            label = atom.name if is_in_chain else f"{atom.element_name}{atom.idx}"
            place = "".join(f"{value:8.3f}" for value in positions[atom.idx])
            record = "ATOM  " if name in STANDARD else "HETATM"
            lines.append(
                f"{record}{atom.idx + 1:5} {label if len(label) == 4 else ' ' + label:4} {name:>3} A{number:4}    "
                f"{place}  1.00  0.00{atom.element_name:>12}\n"
            )
    return "".join(lines)


def relaxed(topology: Any, start: Any, platform: Any) -> np.ndarray:
    """tleap's atoms may lie in each other's rings, so they first move with only their bonded terms."""
    bonded = topology.createSystem()
    bonded.removeForce([isinstance(force, openmm.NonbondedForce) for force in bonded.getForces()].index(True))
    integrator = openmm.LangevinMiddleIntegrator(300, 2, 0.001)
    integrator.setRandomNumberSeed(1)
    shaking = openmm.Context(bonded, integrator, platform)
    shaking.setPositions(start)
    openmm.LocalEnergyMinimizer.minimize(shaking)
    relaxing = openmm.Context(topology.createSystem(implicitSolvent=app.OBC2), openmm.VerletIntegrator(1), platform)
    partners: dict[int, list[int]] = {}
    for first, second in topology.topology.bonds():
        partners.setdefault(first.index, []).append(second.index)
        partners.setdefault(second.index, []).append(first.index)

    def positions_in(context: Any) -> np.ndarray:
        state = context.getState(getPositions=True)
        return np.asarray(state.getPositions(asNumpy=True).value_in_unit(unit.angstrom))

    def hands(x: np.ndarray) -> list[bool]:
        return [np.linalg.det(x[around[:3]] - x[atom]) > 0 for atom, around in partners.items() if len(around) == 4]

    wanted, found = hands(positions_in(shaking)), list[tuple[Any, np.ndarray]]()
    while len(found) < 4:
        integrator.step(5000)
        relaxing.setPositions(positions_in(shaking) * unit.angstrom)
        openmm.LocalEnergyMinimizer.minimize(relaxing, maxIterations=400)
        if hands(positions_in(relaxing)) == wanted:
            found.append((relaxing.getState(getEnergy=True).getPotentialEnergy(), positions_in(relaxing)))
    return min(found, key=lambda pair: pair[0])[1]


def reference(amber_set: str, commands: str, names: str, work: Path) -> dict[str, Any]:
    run_leap([PROTEIN, RNA, amber_set], [commands, "saveamberparm m m.prmtop m.rst7"], work)
    built = parmed.load_file(str(work / "m.prmtop"), xyz=str(work / "m.rst7"))
    platform = openmm.Platform.getPlatformByName("Reference")
    topology = app.AmberPrmtopFile(str(work / "m.prmtop"))
    positions = relaxed(topology, built.positions, platform)
    positions = (positions + np.random.default_rng(1).normal(0, 0.015, positions.shape)).round(3)
    context = openmm.Context(topology.createSystem(), openmm.VerletIntegrator(1), platform)
    context.setPositions(positions * unit.angstrom)
    forces = context.getState(getForces=True).getForces(asNumpy=True)
    return {
        "pdb": pdb_lines(built, names.split(), positions),
        "charges": [round(atom.charge, 5) for atom in built.atoms],
        "forces": forces.value_in_unit(unit.kilocalorie_per_mole / unit.angstrom).round(4).tolist(),
    }


def main(root: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        text = json.dumps({name: reference(*row, Path(folder)) for name, row in MOLECULES.items()})
    (root / "tests/data/amber_sets.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
