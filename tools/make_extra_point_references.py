"""Has tleap build systems with extra points, and OpenMM and sander give the forces that the tests hold molvolt to.

OpenMM reads extra points from an Amber topology only for water, so lone pairs are held to sander.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import parmed
from leap import run_leap
from make_samples import KCAL, pack
from openmm import Context, Platform, VerletIntegrator, app, unit
from scipy.io import netcdf_file


def reference(energy: float, forces: np.ndarray, prmtop: Path) -> dict[str, object]:
    """With no force on the extra points, which have passed theirs on."""
    has_mass = np.array(parmed.load_file(str(prmtop)).parm_data["MASS"]) > 0
    return {"energy": energy, "forces": (forces * has_mass[:, None]).round(6).tolist()}


def opc_from_openmm(prmtop: Path, rst7: Path) -> dict[str, object]:
    start = app.AmberInpcrdFile(str(rst7))
    system = app.AmberPrmtopFile(str(prmtop), periodicBoxVectors=start.boxVectors).createSystem(
        rigidWater=False, removeCMMotion=False, nonbondedMethod=app.PME, nonbondedCutoff=0.9, ewaldErrorTolerance=1e-6
    )
    context = Context(system, VerletIntegrator(0.001), Platform.getPlatformByName("Reference"))
    context.setPositions(start.positions)
    context.computeVirtualSites()
    state = context.getState(getEnergy=True, getForces=True)
    forces = state.getForces(asNumpy=True).value_in_unit(KCAL / unit.angstrom)
    return reference(state.getPotentialEnergy().value_in_unit(KCAL), forces, prmtop)


def run_sander(settings: str, prmtop: Path, rst7: Path, *outputs: str) -> None:
    """In vacuum. The program puts extra points in their frames, which its Python module does not."""
    (prmtop.parent / "mdin").write_text(f"vacuum\n&cntrl ntb=0, igb=0, cut=999, ntxo=1, {settings} /\n")
    subprocess.run(["sander", "-O", "-p", prmtop.name, "-c", rst7.name, *outputs], cwd=prmtop.parent, check=True)


def lone_pairs_from_sander(prmtop: Path, rst7: Path) -> dict[str, object]:
    run_sander("imin=1, maxcyc=40", prmtop, rst7, "-r", "relaxed.rst7")
    rst7.write_text((rst7.parent / "relaxed.rst7").read_text())
    run_sander("nstlim=1, dt=1e-9, ntpr=1, ntwf=1, ioutfm=1", prmtop, rst7, "-frc", "forces.nc")
    energy = re.findall(r"EPtot += +(\S+)", (rst7.parent / "mdout").read_text())[0]
    with netcdf_file(rst7.parent / "forces.nc", mmap=False) as file:
        return reference(float(energy), file.variables["forces"][0].astype(float), prmtop)


# The force fields, the commands that make `system`, and the peer.
SYSTEMS = {
    "opc": (
        ["protein.ff19SB", "water.opc"],
        ["system = sequence { ACE ALA SER NME }", "solvatebox system OPCBOX 7"],
        opc_from_openmm,
    ),
    # ff02EP, less its polarisation, has every kind of lone pair: on carbonyls, a hydroxyl, sulfur and a ring.
    "lone_pairs": (
        ["water.tip3p"],
        [
            "source oldff/leaprc.ff02polEP.r1",
            "set default IPOL 0",
            "loadamberparams frcmod.tip5p",
            "peptide = sequence { ACE MET HID SER NME }",
            "water = sequence { TP5 }",
            "translate water { 3 3 6 }",
            "system = combine { peptide water }",
        ],
        lone_pairs_from_sander,
    ),
}


def main(root: Path) -> None:
    data = root / "tests/data"
    references = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (force_fields, commands, peer) in SYSTEMS.items():
            prmtop, rst7 = Path(folder, f"{name}.prmtop"), Path(folder, f"{name}.rst7")
            run_leap(force_fields, [*commands, f"saveamberparm system {prmtop.name} {rst7.name}"], Path(folder))
            references[name] = peer(prmtop, rst7)
            pack(re.sub("DATE = .*", "", prmtop.read_text()), data / f"{name}.prmtop.gz")
            pack(rst7.read_text(), data / f"{name}.rst7.gz")
    pack(json.dumps(references, separators=(",", ":")), data / "extra_points.json.gz")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
