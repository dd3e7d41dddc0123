"""What molvolt writes, as other programs read it. tools/test-with-peers installs them and runs this."""

import math
import re
import runpy
import shutil
import subprocess
import unittest
import warnings
from pathlib import Path

import gemmi
import MDAnalysis
import mrcfile
import numpy as np
import pymol
from analysis_test import COULOMB, IN_VACUUM
from commands_test import VILLIN
from pdb_support import PdbRunner, heavy
from pymol import cmd

VMD_SCRIPT = """
mol new {name} waitfor all
foreach row [[atomselect top all] get {{name resname resid x y z charge}}] {{ puts "ROW $row" }}
quit
"""
APBS_INPUT = """
read mol pqr out.pqr end
elec mg-manual dime 33 33 33 grid 5 5 5 gcent mol 1 mol 1 lpbe bcfl sdh pdie 2 sdie 78 srfm smol chgm spl2 sdens 10
srad 1.4 swin 0.3 temp 298 calcenergy no calcforce no end
quit
"""


def output_of(folder, *words):
    return subprocess.run(
        words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True
    ).stdout


def read_by_vmd(path):
    (path.parent / "read.tcl").write_text(VMD_SCRIPT.format(name=path.name))
    rows = re.findall(r"(?m)^ROW (.*)", output_of(path.parent, "vmd", "-dispdev", "text", "-e", "read.tcl"))
    return [(*row[:2], int(row[2]), tuple(map(float, row[3:6])), float(row[6])) for row in map(str.split, rows)]


def read_by_pymol(path):
    cmd.reinitialize()
    cmd.set("retain_order")
    cmd.load(str(path))
    return [(a.name, a.resn, int(a.resi), tuple(a.coord), a.partial_charge) for a in cmd.get_model().atom]


def read_by_mdanalysis(path):
    with warnings.catch_warnings(action="ignore"):
        atoms = MDAnalysis.Universe(path).atoms
    return [(a.name, a.resname, a.resid, tuple(a.position), getattr(a, "charge", 0)) for a in atoms]


def read_by_gemmi(path):
    sites = gemmi.read_structure(str(path), merge_chain_parts=False)[0].all()
    return [(s.atom.name, s.residue.name, s.residue.seqid.num, s.atom.pos.tolist(), 0) for s in sites]


class Structures(PdbRunner):
    """Three chains with the names, numbers and places that strain a format's columns."""

    def setUp(self):
        super().setUp()
        chain = heavy(self.villin())
        second = [atom._replace(chain="1", number=atom.number - 80).moved(-150, -120, 0) for atom in chain]
        third = [atom._replace(chain="AB", number=atom.number + 900).moved(1200, 0, -300) for atom in chain]
        self.write("in.pdb", [*chain, "TER", *second, "TER", *third])
        self.atoms = self.json_of("select", "in.pdb", "-s", "all")["atoms"]

    def assert_read(self, name, *readers):
        self.run_molvolt("prepare", "in.pdb", "-o", name)
        for read in readers:
            with self.subTest(read.__name__):
                for ours, (*labels, at, charge) in zip(self.atoms, read(self.folder / name), strict=True):
                    self.assertEqual(labels, [ours["name"], ours["resname"], int(ours["resid"])])
                    self.assertLess(math.dist(at, (ours["x"], ours["y"], ours["z"])), 2e-3)
                    if name.endswith(".pqr"):
                        self.assertAlmostEqual(charge, ours["charge"], 4)

    def test_pqr(self):
        self.assert_read("out.pqr", read_by_vmd, read_by_pymol, read_by_mdanalysis)

    def test_pqr_with_water(self):
        self.write("one.pdb", heavy(self.villin()))
        atoms = self.json_of("prepare", "one.pdb", "--solvate", "-o", "wet.pqr")["atoms"]
        self.assertEqual(len(read_by_mdanalysis(self.folder / "wet.pqr")), atoms)

    def test_pdb(self):
        self.assert_read("out.pdb", read_by_vmd, read_by_pymol, read_by_mdanalysis, read_by_gemmi)

    def test_mmcif(self):
        self.assert_read("out.cif", read_by_pymol, read_by_gemmi)

    def test_apbs_has_the_atoms_and_the_charge(self):
        self.run_molvolt("prepare", "in.pdb", "-o", "out.pqr")
        report = output_of(self.folder, "apbs", self.write("read.in", APBS_INPUT))
        self.assertEqual(int(re.search(r"(\d+) atoms", report)[1]), len(self.atoms))
        self.assertAlmostEqual(float(re.search(r"Net charge (\S+) e", report)[1]), 6, 2)


class Maps(PdbRunner):
    def assert_potential(self, value, at):
        expected = COULOMB * (1 / math.dist(at, (1, 2, 3)) - 0.5 / math.dist(at, (4, 2, 3)))
        self.assertAlmostEqual(value / expected, 1, delta=2e-3)

    def written(self, name):
        self.run_molvolt("map", "pair.pqr", *IN_VACUUM, "--spacing", 0.7, "-o", name)
        return str(self.folder / name)

    def test_gemmi_places_a_ccp4_map(self):
        ccp4 = gemmi.read_ccp4_map(self.written("m.ccp4"))
        corner = ccp4.grid.unit_cell.orthogonalize(ccp4.get_extent().minimum)
        self.assert_potential(ccp4.grid.get_value(0, 0, 0), corner.tolist())

    def test_mrcfile_finds_a_map_valid_and_places_it(self):
        self.assertTrue(mrcfile.validate(self.written("m.mrc")))
        with mrcfile.open(self.folder / "m.mrc") as file:
            self.assert_potential(file.data[0, 0, 0], file.header.origin.tolist())

    def test_pymol_places_every_format(self):
        for name in ("m.dx", "m.mrc", "m.ccp4", "m.map"):
            with self.subTest(name):
                cmd.reinitialize()
                cmd.set("normalize_ccp4_maps", 0)
                cmd.load(self.written(name), "map")
                self.assert_potential(cmd.get_volume_field("map")[0, 0, 0], cmd.get_extent("map")[0])


class ApbsClients(PdbRunner):
    """Each job goes once to APBS and once to the link. Outside the molecule, their maps differ by APBS's error."""

    def setUp(self):
        super().setUp()
        cmd.reinitialize()
        self.run_molvolt("apbs", "--link", ".")
        self.run_molvolt("prepare", *VILLIN, "-o", "villin.pdb")

    def assert_alike(self, ours, theirs):
        """Each is the name of a map in PyMOL."""
        np.testing.assert_allclose(cmd.get_extent(ours), cmd.get_extent(theirs), atol=1e-2)
        ours, theirs = cmd.get_volume_field(ours), cmd.get_volume_field(theirs)
        outside = np.abs(theirs) < 1
        self.assertGreater(np.corrcoef(np.clip(ours[outside], -2, 2), theirs[outside])[0, 1], 0.9)
        self.assertAlmostEqual(np.median(ours[outside] / theirs[outside]), 1, delta=0.05)

    def test_an_input_of_pdb2pqr(self):
        output_of(self.folder, "pdb2pqr", "--ff=AMBER", "--apbs-input", "job.in", "villin.pdb", "villin.pqr")
        for program, name in (("./apbs", "ours"), ("apbs", "theirs")):
            self.assertIn("Global net ELEC energy", output_of(self.folder, program, "job.in"))
            cmd.load(str(self.folder / "villin.pqr.dx"), name)
        self.assert_alike("ours", "theirs")

    def test_the_plug_in_of_pymol(self):
        plug_in = next(Path(pymol.__file__).parent.rglob("apbs_gui/electrostatics.py"))
        map_new_apbs = runpy.run_path(str(plug_in))["map_new_apbs"]
        self.run_molvolt("prepare", *VILLIN, "-o", "villin.pqr")
        cmd.load(str(self.folder / "villin.pqr"))
        for program, name in ((str(self.folder / "apbs"), "ours"), (shutil.which("apbs"), "theirs")):
            map_new_apbs(name, "villin", grid=0.5, exe=program)
        np.testing.assert_allclose(cmd.get_extent("ours"), cmd.get_extent("theirs"), atol=1e-2)
        # APBS takes fewer points than the plug-in asks for, so only the box's faces are compared, by their means.
        ours, theirs = (cmd.get_volume_field(name) for name in ("ours", "theirs"))
        for axis in range(3):
            for side in (0, -1):
                self.assertAlmostEqual(ours.take(side, axis).mean(), theirs.take(side, axis).mean(), delta=0.005)


if __name__ == "__main__":
    unittest.main()
