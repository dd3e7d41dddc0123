"""pKa values and preparation at a pH, as a user would run them. MOLVOLT names the binary."""

import itertools
import json
import unittest

from commands_test import SAMPLES, VILLIN, long
from energies_test import WithFiles

CAUSES = ("desolvation", "background", "hydrogen_bonds", "other_sites")


def pqr_rows(path):
    return [line.split() for line in path.read_text().splitlines() if line.startswith(("ATOM", "HETATM"))]


class AtPh(WithFiles):
    def setUp(self):
        super().setUp()
        self.run_molvolt("prepare", *VILLIN, "-o", "with_hydrogens.pdb")
        lines = (self.folder / "with_hydrogens.pdb").read_text().splitlines(keepends=True)
        self.heavy = [line.replace("HIE", "HIS") for line in lines if line.startswith("ATOM") and line[76:78] != " H"]
        self.write("villin.pdb", "".join(self.heavy))

    def charge(self, *words):
        return self.json_of("prepare", *words, "-o", "out.pqr")["net_charge"]

    @long
    def test_the_report_agrees_with_itself(self):
        report = self.json_of("pka", "villin.pdb", "--curves", "curves.csv")
        self.assertEqual([site["residue"] for site in report["sites"]].count("LYS"), 5)
        for site in report["sites"]:
            self.assertAlmostEqual(site["model_pka"] + sum(site[cause] for cause in CAUSES), site["pka"], delta=1e-6)
            self.assertLess(abs(site["shift"]), 2)  # all lie on the surface
        rows = self.rows_of("curves.csv")
        charges = [float(row["net charge (e)"]) for row in rows]
        self.assertEqual(charges, sorted(charges, reverse=True))
        self.assertAlmostEqual(charges[0], 8, delta=0.05)  # five lysines, Arg, His and the amino end
        below = int(report["pi"] * 4)
        self.assertTrue(charges[below] > 0 > charges[below + 1])
        mean = self.charge("villin.pdb", "--ph", 4, "--mean-charges")
        self.assertAlmostEqual(mean, charges[16], delta=0.002)

    @long
    def test_every_state_has_whole_charges_and_all_terms(self):
        self.assertEqual([self.charge("villin.pdb", "--ph", ph) for ph in (0, 7)], [8, 2])
        basic = ("villin.pdb", "--mutate", "F6Y", "--ph", 13, "--protonation", "ARG=ARN")
        self.assertEqual(self.charge(*basic), -6)
        self.assertLessEqual({"TYM", "ARN", "LYN"}, {row[3] for row in pqr_rows(self.folder / "out.pqr")})
        for words in (basic, ("villin.pdb", "--ph", 0)):
            end = self.json_of("md", *words, "--steps", 50, "--minimize", 50)
            self.assertLess(end["temperature"], 400)

    @long
    def test_the_user_and_the_files_names_win(self):
        self.assertEqual(self.charge("villin.pdb", "--ph", 0, "--protonation", "3=ASP,35=COO"), 6)
        self.write("named.pdb", "".join(self.heavy).replace("LYS", "LYN", 9))
        done = self.run_molvolt("prepare", "named.pdb", "--ph", 7, "-o", "out.pqr")
        self.assertIn("the file names their states: LYS", done.stderr)
        self.assertEqual(self.charge("named.pdb", "--ph", 7), 1)
        self.assertIn("--prepare", self.run_molvolt("map", *VILLIN, "--ph", 5, "-o", "a.dx", status=1).stderr)

    @long
    def test_a_scene_keeps_its_states(self):
        self.run_molvolt("render", "villin.pdb", "--ph", 2, "--spacing", 2, "-o", "a.molvolt")
        scene = json.loads((self.folder / "a.molvolt").read_text())
        for group in scene["input"]["states_at_ph"]:
            group[2] = group[1] + 0.0
        scene["input"]["mean_charges"] = True  # whose values are then the scene's, and not found again
        self.write("b.molvolt", json.dumps(scene))
        charge = sum(atom["charge"] for atom in self.json_of("select", "b.molvolt")["atoms"])
        self.assertAlmostEqual(charge, self.charge("villin.pdb", "--ph", 2), delta=1e-3)
        self.assertEqual(self.charge("a.molvolt", "--ph", 7), 2)

    @long
    def test_an_amide_that_is_the_wrong_way_round_is_flipped_back(self):
        self.run_molvolt("prepare", SAMPLES / "barnase.pqr.gz", "-o", "barnase.pdb")
        lines = [
            line for line in (self.folder / "barnase.pdb").read_text().splitlines(keepends=True) if line[76:78] != " H"
        ]
        swap = {" OD1": " ND2", " ND2": " OD1"}
        for n, line in enumerate(lines):
            if line[17:20] == "ASN" and int(line[22:26]) == 23 and line[12:16] in swap:
                name = swap[line[12:16]]
                lines[n] = f"{line[:12]}{name}{line[16:77]}{name[1]}\n"
        self.write("swapped.pdb", "".join(lines))
        self.assertRegex(
            self.run_molvolt("prepare", "swapped.pdb", "--ph", 7, "-o", "out.pqr").stderr, r"flipped.*ASN \w?:?23\b"
        )

    def test_a_ligand_alone_has_its_rules_values(self):
        for smiles, wanted, charges in (
            ("CC(=O)O", [4], (0, -1)),
            ("COP(=O)(O)O", [1.5, 6.5], (0, -2)),
            ("c1ccncc1", [5.2], (1, 0)),
            ("NCC(=O)O", [2.3, 10.2], (1, 0)),
        ):
            found = sorted(site["pka"] for site in self.json_of("pka", f"smiles:{smiles}")["sites"])
            for pka, typical in zip(found, wanted, strict=True):
                self.assertAlmostEqual(pka, typical, delta=0.05)
            self.assertEqual(tuple(self.charge(f"smiles:{smiles}", "--ph", ph) for ph in (0, 9)), charges)

    @long
    def test_binding_follows_the_protons_that_it_takes_up(self):
        words = (SAMPLES / "peptide_rna.pqr.gz", "--prepare", "--part", "protein", "--spacing", 1)
        report = self.json_of("binding", *words, "--ph-range", 7, 11, "--ph-step", 0.1)
        rows = report["phs"]
        self.assertAlmostEqual(rows[0]["binding"], report["binding"])
        self.assertGreater(rows[10]["protons_taken_up"], 0.05)  # at pH 8; the RNA raises the amino end's pKa
        rise = (
            sum(a["protons_taken_up"] + b["protons_taken_up"] for a, b in itertools.pairwise(rows)) / 2 * 0.1 * 1.3642
        )
        self.assertAlmostEqual(rows[-1]["binding"] - rows[0]["binding"], rise, delta=0.01)

    @long
    def test_a_mutant_keeps_a_neutral_end_and_its_side_chain_follows_the_ph(self):
        rows = self.json_of("scan", "villin.pdb", "--variant", "F35A;D3E", "--spacing", 1, "--ph", 0)["variants"]
        self.assertEqual([row["charge_change"] for row in rows], [0, 0])
        (row,) = self.json_of("scan", "villin.pdb", "--variant", "L1A", "--spacing", 1, "--ph", 10)["variants"]
        self.assertEqual(row["charge_change"], 0)

    @long
    def test_a_run_at_a_ph_is_titrated(self):
        self.run_molvolt("md", "villin.pdb", "--ph", 3, "--steps", 2, "--every", 2, "--minimize", 10, "-o", "run.dcd")
        self.assertEqual(self.json_of("pka", "villin.pdb", "run.dcd", "--ph", 3)["frames"], 2)

    def test_a_scan_at_each_ph(self):
        rows = self.json_of(
            "scan", "villin.pdb", "--variant", "D3A", "--spacing", 1, "--ph-range", 1, 7, "--ph-step", 6
        )["variants"]
        self.assertEqual([(row["ph"], row["charge_change"]) for row in rows], [(1, 0), (7, 1)])


if __name__ == "__main__":
    unittest.main()
