"""Times molvolt's dynamics beside OpenMM's, on an Amber topology in a box of TIP3P that molvolt builds.

usage: beside_openmm.py MOLVOLT TOPOLOGY COORDINATES PADDING STEPS [PLATFORM]

OpenMM starts from molvolt's last frame. The two potential energies there show that they have the same system.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import openmm
from openmm import app, unit

# Mass, charge, half the distance of the Lennard-Jones minimum in Å, and its depth in kcal/mol. The water is
# Jorgensen and others' (1983), and the ions are Joung and Cheatham's (2008).
Atom = tuple[float, float, float, float]
OXYGEN, HYDROGEN = (16.0, -0.834, 1.7683, 0.152), (1.008, 0.417, 1.0, 0.0)
SODIUM, CHLORIDE = (22.99, 1.0, 1.369, 0.0874393), (35.45, -1.0, 2.513, 0.035591)
WATER_BONDS = ((0, 1, 0.09572), (0, 2, 0.09572), (1, 2, 0.15136))  # nm


def read_restart(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The positions and the sides of a rectangular box, in nm."""
    lines = path.read_text().splitlines()
    count = int(lines[1].split()[0])
    numbers = np.frombuffer("".join(lines[2 : 2 + (count + 1) // 2]).encode(), "S12").astype(float)
    return numbers.reshape(count, 3) / 10, np.array(lines[-1].split()[:3], float) / 10


def in_water(prmtop: Path, atoms: int, sides: np.ndarray) -> openmm.System:
    """The topology's atoms, and after them ions and waters in molvolt's order."""
    system = app.AmberPrmtopFile(str(prmtop)).createSystem(constraints=app.HBonds, removeCMMotion=False)
    system.setDefaultPeriodicBoxVectors(*np.diag(sides))
    pairs = next(force for force in system.getForces() if isinstance(force, openmm.NonbondedForce))
    pairs.setNonbondedMethod(pairs.PME)
    pairs.setCutoffDistance(0.9)
    pairs.setEwaldErrorTolerance(5e-4)

    def add(atom: Atom) -> int:
        mass, charge, radius, depth = atom
        system.addParticle(mass)
        return int(pairs.addParticle(charge, 0.2 * radius / 2 ** (1 / 6), 4.184 * depth))

    charges = (pairs.getParticleParameters(n)[0] / unit.elementary_charge for n in range(pairs.getNumParticles()))
    net = round(sum(charges))
    for _ in range(abs(net)):
        add(CHLORIDE if net > 0 else SODIUM)
    for _ in range((atoms - system.getNumParticles()) // 3):
        water = [add(OXYGEN), add(HYDROGEN), add(HYDROGEN)]
        for i, j, length in WATER_BONDS:
            system.addConstraint(water[i], water[j], length)
            pairs.addException(water[i], water[j], 0.0, 1.0, 0.0)
    return system


def main(molvolt: str, topology: str, coordinates: str, padding: str, steps: str, platform: str = "CUDA") -> None:
    with tempfile.TemporaryDirectory() as folder:
        restart, prmtop, log = Path(folder, "last.rst7"), Path(folder, "dry.prmtop"), Path(folder, "log.csv")
        command = [molvolt, "md", topology, coordinates, "--solvate", "--water-padding", padding, "--pressure", "0"]
        command += ["--minimize", "30", "--steps", steps, "--every", steps, "--backend", platform.lower()]
        command += ["-o", str(restart), "--log", str(log), "--json"]
        ours = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        our_energy = float(log.read_text().splitlines()[-1].split(",")[2])
        positions, sides = read_restart(restart)
        packed = Path(topology).read_bytes()
        prmtop.write_bytes(gzip.decompress(packed) if topology.endswith(".gz") else packed)
        system = in_water(prmtop, len(positions), sides)

    integrator = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    properties = {"Precision": "mixed"} if platform == "CUDA" else {}
    context = openmm.Context(system, integrator, openmm.Platform.getPlatformByName(platform), properties)
    context.setPositions(positions)

    def energy() -> float:
        return float(context.getState(getEnergy=True).getPotentialEnergy() / unit.kilocalories_per_mole)

    their_energy = energy()
    context.setVelocitiesToTemperature(300)
    integrator.step(int(steps) // 10)
    energy()
    start = time.perf_counter()
    integrator.step(int(steps))
    energy()  # which waits for the steps
    theirs, own = 1e6 * (time.perf_counter() - start) / int(steps), ours["microseconds_per_step"]
    print(
        f"{len(positions):,} atoms: OpenMM {theirs:.1f} µs a step, molvolt {own:.1f}, ratio {theirs / own:.2f}; "
        f"the energies differ by {abs(our_energy / their_energy - 1):.0e}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
