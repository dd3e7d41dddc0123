"""The Poisson–Boltzmann model in every command, as a user would run it. MOLVOLT names the binary."""

import csv
import gzip
import json
import math
import unittest

from analysis_test import COULOMB, RNA, dx_values
from commands_test import DATA, VILLIN, Runner

PB = ("--model", "pb")
COARSE = (*PB, "--spacing", 1)
THERMAL = 0.592485  # kcal/mol
DEBYE_LENGTH = 7.855  # Å, at 0.15 mol/L
BOX = (DATA / "octahedron.prmtop.gz", DATA / "octahedron.rst7.gz")


def ion(x, charge=1.0, radius=3.0, number=1):
    return f"ATOM {number} NA NA {number} {x:.3f} 0.000 0.000 {charge:.4f} {radius:.4f}\n"


def born(radius, charge=1.0):
    return COULOMB * charge**2 / (2 * radius) * (1 / 78.5 - 1 / 2)


def outside_ion(distance):
    """In kT/e, for a unit charge whose salt begins at 5 Å."""
    return COULOMB / THERMAL / 78.5 * math.exp((5 - distance) / DEBYE_LENGTH) / (1 + 5 / DEBYE_LENGTH) / distance


class PoissonBoltzmann(Runner):
    def setUp(self):
        super().setUp()
        self.write("ion.pqr", ion(0))

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def test_solvation_of_each_frame_and_residue(self):
        self.write("two.pqr", "".join(ion(0) + ion(x, -2, 2, 2) + "END\n" for x in (30, 15)))
        report = self.json_of("solvation", "two.pqr", "--salt", 0, "--residues", "r.csv", "-o", "f.csv")
        for frame, distance in zip(report["frames"], (30, 15), strict=True):
            self.assertAlmostEqual(frame["coulomb"], -COULOMB / distance, delta=1e-3)
            screened = -2 * COULOMB / distance * (1 / 78.5 - 1 / 2)
            self.assertAlmostEqual(frame["solvation"] / (born(3) + born(2, 2) + screened), 1, delta=0.004)
        rows = list(csv.DictReader((self.folder / "r.csv").read_text(encoding="utf-8-sig").splitlines()))
        self.assertAlmostEqual(sum(float(row["solvation (kcal/mol)"]) for row in rows), report["solvation"], delta=1e-3)
        spread = abs(report["frames"][0]["solvation"] - report["frames"][1]["solvation"]) / 2
        self.assertAlmostEqual(report["deviation"], spread, delta=1e-3)
        second = self.json_of("solvation", "two.pqr", "--salt", 0, "--frame", 2)
        self.assertAlmostEqual(second["solvation"], report["frames"][1]["solvation"], delta=0.3)

    def test_workers_share_frames_and_change_nothing(self):
        alone, shared = (self.json_of("solvation", *RNA, *COARSE, "--devices", team) for team in ("cpu", "cpu,cpu"))
        self.assertEqual((alone["frames"], alone["residues"]), (shared["frames"], shared["residues"]))

    def test_extrapolation_has_the_exact_value_within_its_error_bar(self):
        self.write("small.pqr", ion(0, radius=1.5))
        report = self.json_of("solvation", "small.pqr", "--salt", 0, "--extrapolate")
        self.assertLess(abs(report["solvation"] - born(1.5)), report["uncertainty"])
        self.assertLess(report["uncertainty"], 0.01 * -born(1.5))

    def test_maps_averages_and_probes_have_the_debye_huckel_potential(self):
        self.write("still.pqr", 2 * (ion(0) + "END\n"))
        place = ("--shape", 1, 1, 1, "--origin", 8, 0, 0)
        self.run_molvolt("map", "ion.pqr", *PB, *place, "-o", "a.dx")
        self.run_molvolt("average", "still.pqr", *PB, *place, "--align", "none", "-o", "b.dx")
        for name in ("a.dx", "b.dx"):
            self.assertAlmostEqual(dx_values(self.folder / name)[0] / outside_ion(8), 1, delta=0.01)
        self.write("points.txt", "6 0 0\n0 70 0\n")
        frame = self.json_of("probe", "ion.pqr", *PB, "--points", "points.txt", "--at", "all")["frames"][0]
        at_centre = outside_ion(5) + COULOMB / THERMAL * ((1 / 3 - 1 / 5) / 78.5 - 1 / 6)
        for got, exact in zip(frame["potential"], (outside_ion(6), outside_ion(70), at_centre), strict=True):
            self.assertAlmostEqual(got / exact, 1, delta=0.01)

    def test_the_surface_has_the_solvers_radii(self):
        for flags, radius in (((), 3), (("--radii", "bondi"), 2.27), (("--probe-radius", 0), 3)):
            area = self.json_of("surface", "ion.pqr", *PB, "--surface-spacing", 0.2, *flags)["area"]
            self.assertAlmostEqual(area / (4 * math.pi * radius**2), 1, delta=0.01)

    def test_other_commands(self):
        self.assertGreater(self.json_of("compare", *VILLIN, *COARSE, "--against-model", "debye")["hodgkin"], 0.5)
        self.assertEqual(self.json_of("lines", "ion.pqr", *COARSE, "--lines", 5)["lines"], 5)
        (placed,) = self.json_of("ions", "ion.pqr", *PB, "--from-atoms", 6)["ions"]
        self.assertAlmostEqual(placed["energy"] / (-THERMAL * outside_ion(6)), 1, delta=0.02)
        (timed,) = self.json_of("bench", *VILLIN, *COARSE, "--backend", "cpu", "--shape", 40, 40, 40)["results"]
        self.assertTrue(0 < timed["error"] < 1e-3, timed)
        for quantity in ("dielectric", "ions"):
            self.run_molvolt("render", "ion.pqr", *COARSE, "--slice-of", quantity, "--size", 64, 64, "-o", "a.png")

    def test_the_methods_text_names_the_model(self):
        text = self.json_of("methods", *VILLIN, *COARSE, "--radii", "parse", "--nonlinear", "--membrane", 30)["methods"]
        for words in ("nonlinear Poisson–Boltzmann", "PARSE radii", "30 Å thick", "0.15 mol/L"):
            self.assertIn(words, text)

    def test_a_scene_keeps_the_model_in_version_2(self):
        flags = ("--ions", "Mg2+:0.01,Cl-:0.02", "--nonlinear", "--inner-dielectric", 4, "--membrane", 8)
        self.run_molvolt("render", "ion.pqr", *COARSE, *flags, "-o", "all.molvolt")
        self.assertEqual(
            self.json_of("solvation", "all.molvolt")["solvation"],
            self.json_of("solvation", "ion.pqr", *COARSE, *flags)["solvation"],
        )
        self.run_molvolt("render", "ion.pqr", *COARSE, "-o", "plain.molvolt")
        self.assertEqual(json.loads((self.folder / "plain.molvolt").read_text())["version"], 2)

    def test_a_mixed_salt_may_be_typed_in_any_usual_way(self):
        def energy(salt):
            return self.json_of("solvation", "ion.pqr", *COARSE, "--nonlinear", "--ions", salt)["solvation"]

        for salt in ("Mg2+:0.01, Cl-:0.02", "mg++=0.01;CL-=2e-2;", "Mg+2 0.01,-1:.02"):
            self.assertEqual(energy(salt), energy("+2:0.01,-1:0.02"))
        self.assertEqual(energy("NH4^+:0.02,SO4^2-:0.01"), energy("+1:0.02,-2:0.01"))
        for salt, words in (("Na+:0.1", "neutral"), ("Na+:0,1,Cl-:0,1", "decimal point"), ("SO42-:1,K+:2", "clear")):
            self.assertIn(words, self.run_molvolt("solvation", "ion.pqr", "--ions", salt, status=2).stderr)

    def test_an_opm_file_brings_its_membrane(self):
        text = gzip.decompress((DATA / "peptides.pdb.gz").read_bytes()).decode()
        self.write("opm.pdb", "REMARK      1/2 of bilayer thickness:   15.2\r\n" + text)
        done = self.run_molvolt("solvation", "opm.pdb", *COARSE, "--json")
        self.assertIn("30.4 Å thick", done.stderr)
        given = self.json_of("solvation", DATA / "peptides.pdb.gz", *COARSE, "--membrane", 30.4)["solvation"]
        self.assertEqual(json.loads(done.stdout)["solvation"], given)
        self.assertLess(self.json_of("solvation", "opm.pdb", *COARSE, "--membrane", 0)["solvation"], given)

    def test_placed_ions_stay_out_of_a_membrane(self):
        self.write("anion.pqr", ion(0, -2))
        placed = self.json_of("ions", "anion.pqr", *COARSE, "--membrane", 10, "--padding", 14)["ions"]
        self.assertEqual([abs(row["z"]) >= 5 for row in placed], [True, True])

    def test_frames_beside_a_membrane_are_not_superposed(self):
        words = ("average", *RNA, *PB, "--spacing", 2, "--membrane", 10)
        self.assertIn("nothing is superposed", self.run_molvolt(*words, "-o", "a.dx").stderr)
        self.run_molvolt(*words, "--align", "none", "-o", "b.dx")
        self.assertEqual(dx_values(self.folder / "a.dx"), dx_values(self.folder / "b.dx"))

    def test_another_models_dielectric_does_not_come_from_a_scene(self):
        self.run_molvolt("render", "ion.pqr", "--model", "distance", "--dielectric", 4, "-o", "s.molvolt")
        of_scene, of_file = (self.json_of("solvation", name, *COARSE) for name in ("s.molvolt", "ion.pqr"))
        self.assertEqual(of_scene["solvation"], of_file["solvation"])

    def test_a_boxs_water_is_left_out_and_said(self):
        done = self.run_molvolt("solvation", *BOX, *COARSE, "--json")
        self.assertIn("water and salt are left out", done.stderr)
        self.assertEqual([row for row in json.loads(done.stdout)["residues"] if row["name"] == "WAT"], [])
        self.assertIn("--sum solute", self.run_molvolt("map", *BOX, *PB, "--sum", "box", "-o", "a.dx", status=2).stderr)

    def test_the_nonlinear_equation_is_suggested_for_a_strong_potential(self):
        self.write("strong.pqr", ion(0, -8))
        self.assertIn("--nonlinear", self.run_molvolt("solvation", "strong.pqr").stderr)
        self.assertNotIn("--nonlinear", self.run_molvolt("solvation", "ion.pqr").stderr)
        self.write("closing.pqr", "".join(ion(0, -3) + ion(x, -3, number=2) + "END\n" for x in (40, 0.5, 40)))
        self.assertNotIn("--nonlinear", self.run_molvolt("solvation", "closing.pqr", *COARSE, "--frame", 1).stderr)
        self.assertIn("--nonlinear", self.run_molvolt("solvation", "closing.pqr", *COARSE).stderr)

    def test_refusals_name_their_cause_and_keep_an_old_file(self):
        self.write("old.dx", "old")
        self.write("bare.pqr", ion(0, radius=0))
        self.write("stray.pqr", ion(0) + ion(9, radius=0, number=2))
        for name, words in (("bare.pqr", "no atom has a radius"), ("stray.pqr", "(NA of NA 2) has a charge")):
            self.assertIn(words, self.run_molvolt("map", name, *PB, "-o", "old.dx", status=1).stderr)
        self.assertEqual((self.folder / "old.dx").read_text(), "old")
        self.assertIn("--model pb", self.run_molvolt("solvation", "ion.pqr", "--model", "debye", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
