"""Has tleap, cpptraj, APBS and OpenMM write what the tests hold molvolt against."""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import openmm
import parmed
from leap import DNA, PROTEIN, RNA, WATER, run_leap
from make_samples import KCAL, context_for, pack
from openmm import app, unit

EVERY_RESIDUE = (
    "NMET ALA ARG ASH ASN ASP CYM CYS GLH GLN GLU GLY HID HIE HIP HYP ILE LEU LYN LYS PHE PRO SER THR TRP TYR CVAL"
)
# The force fields, the molecules, and any more commands.
SYSTEMS = {
    "peptides": (
        [PROTEIN, WATER],
        [EVERY_RESIDUE, "ACE CYX GLY PRO GLY CYX NME", "NPRO SER NHE", "ZN", "CL", "TP3"],
        ["bond system.29.SG system.33.SG"],
    ),
    "dna": ([DNA], ["DC5 DA DG DT DC DG3", "DA5 DT3"], []),
    "rna": ([RNA], ["G5 A C U G C3", "U5 A3"], []),
}
ION_IN_APBS = """read
mol pqr ion.pqr
end
elec
mg-manual dime 33 33 33 glen 16 12 20 gcent 9 -4 22 mol 1 lpbe bcfl sdh pdie 78.5 sdie 78.5
chgm spl0 srfm mol srad 0 swin 0.3 sdens 10 temp 298.15 calcenergy no calcforce no
write pot dx apbs
end
quit
"""


def build(name: str, work: Path, data: Path) -> None:
    """A topology, and a PDB file of it after a minimisation."""
    force_fields, molecules, more = SYSTEMS[name]
    commands = [
        f"m{n} = sequence {{ {residues} }}\ntranslate m{n} {{ 0 0 {15 * n} }}" for n, residues in enumerate(molecules)
    ]
    commands.append("system = combine { " + " ".join(f"m{n}" for n in range(len(molecules))) + " }")
    run_leap(force_fields, [*commands, *more, f"saveamberparm system {name}.prmtop built.rst7"], work)
    prmtop = work / f"{name}.prmtop"
    context = context_for(prmtop, work / "built.rst7", "obc2", "Reference")
    openmm.LocalEnergyMinimizer.minimize(context, maxIterations=400)
    system = parmed.load_file(str(prmtop))
    system.positions = context.getState(getPositions=True).getPositions()
    system.save(str(work / f"{name}.pdb"))
    pack(re.sub("DATE = .*", "", prmtop.read_text()), data / f"{name}.prmtop.gz")
    pack((work / f"{name}.pdb").read_text(), data / f"{name}.pdb.gz")


def write_trajectories(work: Path, data: Path) -> None:
    """Three frames of the RNA, each 1.5 Å farther along x than the last."""
    script = ["parm rna.prmtop"]
    for n in range(3):
        script += [f"loadcrd rna.pdb name c{n}", f"crdaction c{n} translate x {1.5 * n}", f"crdout c{n} {n}.rst7"]
    outputs = ["rna.dcd", "rna.xtc", "rna.trr", "rna.nc"]
    script += [*(f"trajin {n}.rst7" for n in range(3)), *(f"trajout {name}" for name in outputs)]
    script += ["trajout rna.ncrst onlyframes 1", "run"]
    subprocess.run(["cpptraj"], input="\n".join(script) + "\n", text=True, cwd=work, check=True, capture_output=True)
    for name in [*outputs, "rna.ncrst"]:
        shutil.copy(work / name, data)


def write_apbs_map(work: Path, data: Path) -> None:
    (work / "ion.pqr").write_text("ATOM 1 NA NA 1 11.0 -5.5 24.5 1.0 1.0\n")
    (work / "apbs.in").write_text(ION_IN_APBS)
    subprocess.run(["apbs", "apbs.in"], cwd=work, check=True, capture_output=True)
    pack(next(work.glob("apbs*.dx")).read_text(), data / "apbs_ion.dx.gz")


def write_areas(samples: Path, work: Path, data: Path) -> None:
    """Of the solvent-excluded surface, by Connolly's analytic method in cpptraj, with Bondi's radii."""
    bondi = {1: 1.2, 6: 1.7, 7: 1.55, 8: 1.52, 16: 1.8}
    areas = {}
    for name in ("villin", "dhfr"):
        for kind in ("prmtop", "rst7"):
            (work / f"sample.{kind}").write_bytes(gzip.decompress((samples / f"{name}.{kind}.gz").read_bytes()))
        system = parmed.load_file(str(work / "sample.prmtop"))
        for atom in system.atoms:
            atom.solvent_radius = bondi[atom.atomic_number]
        system.save(str(work / "bondi.prmtop"), overwrite=True)
        script = "parm bondi.prmtop\ntrajin sample.rst7\nmolsurf out area.dat probe 1.4\nrun\n"
        subprocess.run(["cpptraj"], input=script, text=True, cwd=work, check=True, capture_output=True)
        areas[name] = float((work / "area.dat").read_text().split()[-1])
    (data / "molsurf_areas.json").write_text(json.dumps(areas) + "\n")


def openmm_forces(prmtop: Path, rst7: Path, **options: object) -> dict[str, object]:
    """The energy, and the force on every tenth atom, from OpenMM."""
    start = app.AmberInpcrdFile(str(rst7))
    topology = app.AmberPrmtopFile(str(prmtop), periodicBoxVectors=start.boxVectors)
    system = topology.createSystem(rigidWater=False, removeCMMotion=False, **options)
    # In a truncated octahedron the Reference platform misses some pairs near the cutoff, which a sum by hand finds.
    platform = openmm.Platform.getPlatformByName("Reference" if start.boxVectors is None else "CPU")
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform)
    context.setPositions(start.positions)
    state = context.getState(getEnergy=True, getForces=True)
    forces = state.getForces().value_in_unit(KCAL / unit.angstrom)
    return {
        "energy": state.getPotentialEnergy().value_in_unit(KCAL),
        "every_tenth_force": [[round(x, 7) for x in force] for force in forces[::10]],
    }


def write_ff19sb(work: Path, data: Path) -> None:
    """A peptide with CMAP terms: in salty implicit water, and in a truncated octahedron of real water."""
    build = ["p = sequence { ACE ALA LYS GLY PRO ASP NME }", "saveamberparm p cmap.prmtop cmap.rst7"]
    solvate = ["solvateoct p TIP3PBOX 5", "saveamberparm p octahedron.prmtop octahedron.rst7"]
    run_leap(["protein.ff19SB", WATER], [*build, *solvate], work)
    shaken = parmed.amber.Rst7.open(str(work / "cmap.rst7"))  # off the points of the CMAP grid
    shaken.coordinates = shaken.coordinates + np.random.default_rng(1).normal(0, 0.08, shaken.coordinates.shape)
    shaken.write(str(work / "cmap.rst7"))
    options = {
        "cmap": {"implicitSolvent": app.OBC2, "implicitSolventSaltConc": 0.15 * unit.molar},
        "octahedron": {"nonbondedMethod": app.PME, "nonbondedCutoff": 0.9, "ewaldErrorTolerance": 1e-6},
    }
    references = {}
    for name, settings in options.items():
        prmtop, rst7 = work / f"{name}.prmtop", work / f"{name}.rst7"
        references[name] = openmm_forces(prmtop, rst7, **settings)
        pack(re.sub("DATE = .*", "", prmtop.read_text()), data / f"{name}.prmtop.gz")
        pack(rst7.read_text(), data / f"{name}.rst7.gz")
    script = f"parm octahedron.prmtop\ntrajin octahedron.rst7\ntrajout {data / 'octahedron_cpptraj.dcd'}\nrun\n"
    subprocess.run(["cpptraj"], input=script, text=True, cwd=work, check=True, capture_output=True)
    (data / "ff19sb_openmm.json").write_text(json.dumps(references) + "\n")


def main(root: Path) -> None:
    data = root / "tests/data"
    with tempfile.TemporaryDirectory() as folder:
        for name in SYSTEMS:
            build(name, Path(folder), data)
        write_trajectories(Path(folder), data)
        write_apbs_map(Path(folder), data)
        write_ff19sb(Path(folder), data)
        write_areas(root / "assets/samples", Path(folder), data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
