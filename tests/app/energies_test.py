"""Binding energies, scans, surface sums and APBS's input files, as a user would run them. MOLVOLT names the binary."""

import csv
import math
import re
import subprocess
import unittest

from analysis_test import COULOMB, dx_values
from commands_test import SAMPLES, VILLIN, Runner
from pb_test import DEBYE_LENGTH, THERMAL, born, ion, outside_ion

COMPLEX = (SAMPLES / "peptide_rna.pqr.gz", "--part", "protein", "--spacing", 1)
ELEC = (
    "elec name {name} mg-manual dime 41 41 41 grid 0.5 0.5 0.5 gcent mol 1 mol 1 lpbe bcfl mdh pdie 2 sdie {solvent}\n"
    "srfm mol chgm spl2 srad 1.4 sdens 10 temp 298.15 calcenergy comps calcforce no {more} end\n"
)


def apbs_input(more=""):
    blocks = ELEC.format(name="wet", solvent=78.5, more=more) + ELEC.format(name="dry", solvent=2, more="")
    return f"read mol pqr ion.pqr end\n{blocks}print elecEnergy wet - dry end\nquit\n"


def printed_energies(text):
    return [float(word) / 4.184 for word in re.findall(r"Global net ELEC energy = (\S+) kJ/mol", text)]


class WithFiles(Runner):
    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def rows_of(self, name):
        return list(csv.DictReader((self.folder / name).read_text(encoding="utf-8-sig").splitlines()))


class Binding(WithFiles):
    def test_distant_ions_follow_debye_and_hueckel_in_every_frame(self):
        self.write("two.pqr", "".join(ion(0) + ion(x, -2, 3, 2) + "END\n" for x in (20, 24)))
        done = self.run_molvolt("binding", "two.pqr", "--part", "resid 2", "--salt", 0, "-o", "f.csv")
        self.assertIn("do not touch, in 2 frames", done.stderr)
        report = self.json_of("binding", "two.pqr", "--part", "resid 2", "--salt", 0, "--salts", "0,0.15")
        for frame, distance in zip(report["frames"], (20, 24), strict=True):
            self.assertAlmostEqual(frame["coulomb"], -COULOMB / distance, delta=1e-3)
            self.assertAlmostEqual(frame["binding"], -2 * COULOMB / 78.5 / distance, delta=0.03)
        self.assertAlmostEqual(report["standard_error"], report["deviation"], delta=1e-9)  # of two frames
        shield = (math.exp(5 / DEBYE_LENGTH) / (1 + 5 / DEBYE_LENGTH)) ** 2
        screened = sum(-COULOMB / 78.5 / r * shield * math.exp(-r / DEBYE_LENGTH) for r in (20, 24))
        self.assertAlmostEqual(report["salts"][0]["binding"], report["binding"], delta=1e-6)
        self.assertAlmostEqual(report["salts"][1]["binding"], screened, delta=0.03)

    def test_buried_area_and_complementarity_of_two_spheres(self):
        for charge in (-1, 1):
            self.write("two.pqr", ion(0, 1, 2) + ion(4, charge, 2, 2))
            report = self.json_of("binding", "two.pqr", "--part", "resid 1", "--surface-tension", 0.01)
            caps = 2 * 2 * math.pi * 3.4 * (3.4 - 2)
            self.assertAlmostEqual(report["buried_area"] / caps, 1, delta=0.04)
            self.assertAlmostEqual(report["surface_term"], -0.01 * report["buried_area"])
            self.assertGreater(-charge * report["complementarity"], 0.8)

    def test_terms_and_shares_add_up_and_sides_can_be_swapped(self):
        report = self.json_of("binding", *COMPLEX, "--residues", "r.csv", "--contacts", "c.csv")
        terms = report["part_desolvation"] + report["partner_desolvation"] + report["interaction"]
        self.assertAlmostEqual(terms, report["binding"], delta=1e-6)
        self.assertAlmostEqual(
            sum(float(row["binding (kcal/mol)"]) for row in self.rows_of("r.csv")), terms, delta=0.01
        )
        self.assertGreater(min(report["part_desolvation"], report["partner_desolvation"], -report["interaction"]), 10)
        bridges = [row for row in self.rows_of("c.csv") if row["kind"] == "salt bridge"]
        self.assertTrue(bridges and all(re.search("ARG|LYS|^N of", row["part"]) for row in bridges), bridges)
        swapped = self.json_of("binding", *COMPLEX, "--part", "nucleic")
        self.assertAlmostEqual(swapped["binding"], report["binding"], delta=0.05)
        self.assertAlmostEqual(swapped["part_desolvation"], report["partner_desolvation"], delta=0.05)

    def test_refusals(self):
        self.assertIn("--part is required", self.run_molvolt("binding", "pair.pqr", status=2).stderr)
        self.assertIn("leaves no atoms", self.run_molvolt("binding", "pair.pqr", "--part", "all", status=2).stderr)
        self.run_molvolt("binding", "pair.pqr", "--part", "resid 1", "--salts", "0,05 0,15", status=2)
        said = self.run_molvolt("binding", *VILLIN, "--part", "resid 1-5", "--spacing", 1).stderr
        self.assertIn("the two sides are bonded", said)

    def test_a_scene_keeps_the_complementarity(self):
        self.run_molvolt("render", *COMPLEX, "--complementarity", "-o", "a.molvolt")
        self.assertIn("McCoy", self.run_molvolt("methods", "a.molvolt").stdout)
        self.assertEqual(self.json_of("binding", "a.molvolt")["binding"], self.json_of("binding", *COMPLEX)["binding"])


class Scans(WithFiles):
    def test_a_row_is_the_difference_of_two_binding_energies(self):
        report = self.json_of("scan", *COMPLEX, "--sites", "protein and resid 7")
        (row,) = report["variants"]
        self.assertEqual((row["variant"], row["charge_change"]), ("R7A", -1))
        before, after = (self.json_of("binding", *COMPLEX, *more)["binding"] for more in ((), ("--mutate", "R7A")))
        self.assertAlmostEqual(report["original"]["binding"], before, delta=0.1)
        self.assertAlmostEqual(row["binding_change"], after - before, delta=0.6)  # the mutant alone has another lattice

    def test_a_list_as_users_save_it(self):
        self.write("list.csv", '\ufeffVariants\r\n\r\nk7e # reversed\r\n"K7A,D3N"\r\n')
        done = self.run_molvolt("scan", *VILLIN, "--spacing", 1, "--variants", "list.csv", "-o", "out.csv")
        self.assertIn("taken for a title", done.stderr)
        rows = self.rows_of("out.csv")
        self.assertEqual(
            [(row["variant"], float(row["charge change (e)"])) for row in rows], [("K7E", -2), ("K7A,D3N", 0)]
        )
        self.assertLess(float(rows[0]["negative integral change (kT/e Å²)"]), 0)
        self.write("bad.txt", "K9E\nK7E\n")
        self.assertIn("bad.txt:1:", self.run_molvolt("scan", *VILLIN, "--variants", "bad.txt", status=1).stderr)

    def test_the_integral_over_a_sphere(self):
        self.write("ion.pqr", ion(0, radius=1.7).replace("NA NA", "C X"))
        report = self.json_of("surface", "ion.pqr", "--model", "vacuum")
        self.assertAlmostEqual(report["positive_integral"] / report["area"] / (COULOMB / THERMAL / 3.1), 1, delta=0.02)
        self.assertEqual(report["negative_integral"], 0)

    def test_a_filled_cavity_has_no_surface(self):
        turn = math.pi * (3 - math.sqrt(5))
        heights = [(2 * n + 1) / 200 - 1 for n in range(200)]
        places = [
            (math.sqrt(1 - z * z) * math.cos(n * turn), math.sqrt(1 - z * z) * math.sin(n * turn), z)
            for n, z in enumerate(heights)
        ]
        self.write(
            "shell.pqr",
            "".join(
                f"ATOM {n} C X 1 {6 * x:.3f} {6 * y:.3f} {6 * z:.3f} 0.005 2\n" for n, (x, y, z) in enumerate(places)
            ),
        )
        self.assertIn("closed cavities give", self.run_molvolt("surface", "shell.pqr", "--model", "pb").stderr)
        hollow, filled = (
            self.json_of("surface", "shell.pqr", "--model", "pb", *flag) for flag in ([], ["--fill-cavities"])
        )
        self.assertAlmostEqual(hollow["area"] / (4 * math.pi * (8**2 + 4**2)), 1, delta=0.04)
        self.assertAlmostEqual(filled["area"] / (4 * math.pi * 8**2), 1, delta=0.04)
        row = self.json_of("batch", "shell.pqr", "--fill-cavities")["rows"][0]
        self.assertAlmostEqual(row["positive_integral"] / filled["positive_integral"], 1, delta=0.01)

    def test_a_patch_persists_over_its_levels(self):
        report = self.json_of("surface", *VILLIN)
        for patch in report["patches"]:
            self.assertLessEqual(abs(patch["lowest_level"]), report["patch_level"])
            self.assertGreaterEqual(abs(patch["highest_level"]), report["patch_level"])
        halves = [self.json_of("surface", *VILLIN, "--over", text) for text in ("resid 1-17", "not resid 1-17")]
        self.assertAlmostEqual(
            sum(half["positive_integral"] for half in halves) / report["positive_integral"], 1, delta=1e-6
        )


class Apbs(WithFiles):
    def setUp(self):
        super().setUp()
        self.write("ion.pqr", ion(0))

    def test_born_ion_through_the_link(self):
        self.write("in", apbs_input())
        self.run_molvolt("apbs", "--link", ".")
        done = subprocess.run(
            ["./apbs", "in", "--output-file=out"], cwd=self.folder, capture_output=True, text=True, check=True
        )
        self.assertAlmostEqual(printed_energies(done.stdout)[0] / born(3), 1, delta=0.003)
        self.assertEqual(done.stderr.count("only steer"), 1)
        wet = re.search(r"elec name wet.*?totEnergy (\S+).*?atom 0 (\S+)", (self.folder / "out").read_text(), re.DOTALL)
        self.assertAlmostEqual(float(wet[1]) / 4.184 / born(3), 1, delta=0.003)
        self.assertEqual(wet[1], wet[2])

    def test_maps_lie_on_the_grid_that_is_asked_for(self):
        writes = " ".join(f"write {name} dx {name}" for name in ("pot", "smol", "kappa", "charge", "dielx"))
        self.write(
            "a.in",
            apbs_input("ion 1 0.15 2 ion charge -1 conc 0.15 radius 1.8 " + writes)
            .upper()
            .replace("ION.PQR", "ion.pqr"),
        )
        self.run_molvolt("apbs", "a.in")
        text = (self.folder / "POT.dx").read_text()
        self.assertEqual([float(word) for word in re.search(r"origin (.*)", text)[1].split()], [-10, -10, -10])
        along_x = {
            name: dx_values(self.folder / f"{name}.dx")[20 * 41 + 20 :: 41 * 41]
            for name in ("POT", "SMOL", "KAPPA", "CHARGE", "DIELX")
        }
        self.assertAlmostEqual(along_x["POT"][36] / outside_ion(8), 1, delta=0.02)
        self.assertEqual([along_x["SMOL"][n] for n in (25, 27)], [0, 1])
        self.assertEqual([along_x["KAPPA"][n] for n in (29, 31)], [0, 1])
        self.assertEqual([along_x["DIELX"][n] for n in (25, 26)], [2, 78.5])
        self.assertAlmostEqual(along_x["CHARGE"][20], 8)

    def test_other_physics_is_refused_with_its_line(self):
        for words in ("calcforce total", "srfm spl2", "smpbe vol 1 size 1", "ion 2 0.1 2"):
            self.write("a.in", apbs_input(words + " write pot dx p"))
            self.assertIn("a.in:3:", self.run_molvolt("apbs", "a.in", status=1).stderr)
        self.assertNotIn("p.dx", self.files())


if __name__ == "__main__":
    unittest.main()
