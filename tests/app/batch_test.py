"""One table of many structures. MOLVOLT names the binary, and MPIEXEC names mpirun."""

import csv
import gzip
import math
import os
import re
import subprocess
import time
import unittest

from commands_test import MOLVOLT, long
from pdb_support import PdbRunner
from picture_support import COMPLEX, Picture, is_drawn
from scale_test import MPIEXEC, mpi_command

COARSE = ("--spacing", 1, "--surface-spacing", 1, "--backend", "cpu")
PEPTIDE = [atom for atom in COMPLEX if atom.record == "ATOM"]  # Ace-Lys-Asp-Tyr-Nme


def ion(charge, radius, x=0):
    return f"ATOM 1 NA NA 1 {x} 0 0 {charge} {radius}\n"


class Batch(PdbRunner):
    def table(self, name="out.csv"):
        with open(self.folder / name, newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def rows(self, *words):
        return self.json_of("batch", *words)["rows"]


class Figures(Batch):
    def test_ions_have_borns_energy_and_a_spheres_area(self):
        (self.folder / "ions").mkdir()
        cases = {"a": (1, 2), "b": (-2, 3), "c": (3, 2.5)}
        for name, case in cases.items():
            self.write(f"ions/{name}.pqr", ion(*case))
        self.write("ions/README", "no structure")
        self.assertIn("README is passed over", self.run_molvolt("batch", "ions", "--salt", 0, "-o", "out.csv").stderr)
        self.assertEqual([row["name"] for row in self.table()], list(cases))
        for row, (charge, radius) in zip(self.table(), cases.values(), strict=True):
            born = -332.0637 / 2 * charge**2 / radius * (1 / 2 - 1 / 78.5)
            self.assertAlmostEqual(float(row["solvation (kcal/mol)"]) / born, 1, delta=0.01)
            self.assertAlmostEqual(float(row["area (Å²)"]) / (4 * math.pi * radius**2), 1, delta=0.03)
            self.assertEqual((float(row["charge (e)"]), row["pi"], row["error"]), (charge, "", ""))
        self.assertEqual([row["name"] for row in self.rows("ions/[ac]*", *COARSE)], ["a", "c"])

    @long
    def test_a_row_has_what_the_other_commands_give(self):
        self.write("entry.pdb", COMPLEX)
        self.write("list.csv", "file,variant,ph\nentry.pdb,,\nentry.pdb,K2E,\nentry.pdb,,2\n")
        rows = self.rows("list.csv", "--part", "ligand", *COARSE, "--maps", "maps")
        for row, flags in zip(rows, ((), ("--mutations", "K2E"), ("--ph", 2)), strict=True):
            words = ("entry.pdb", *flags, "--backend", "cpu")
            prepared = self.json_of("prepare", *words, "-o", "a.pqr")
            self.assertEqual((row["atoms"], row["charge"]), (prepared["atoms"], prepared["net_charge"]))
            words += ("--spacing", 1)
            self.assertAlmostEqual(row["solvation"], self.json_of("solvation", *words)["solvation"], delta=0.3)
            self.assertAlmostEqual(
                row["binding"], self.json_of("binding", *words, "--part", "ligand")["binding"], delta=0.3
            )
            self.run_molvolt("map", *words, "--model", "pb", "-o", "a.dx")
            self.assertEqual(self.read(f"maps/{row['name']}.dx"), self.read("a.dx"))
        self.assertEqual([row["name"] for row in rows], ["entry", "entry_K2E", "entry_pH2"])

    def test_the_isoelectric_point_is_that_of_the_sequence(self):
        self.write("entry.pdb", PEPTIDE)
        (row,) = self.rows("entry.pdb", *COARSE)

        def charge(ph):
            return 1 / (1 + 10 ** (ph - 10.4)) - 1 / (1 + 10 ** (3.67 - ph)) - 1 / (1 + 10 ** (9.84 - ph))

        self.assertGreater(charge(row["pi"] - 0.02), 0)
        self.assertLess(charge(row["pi"] + 0.02), 0)

    def test_similarity_is_hodgkins_index_and_the_tree_joins_the_nearest(self):
        for name, charge in (("one", 1), ("it's two", 2), ("minus", -1), ("=far", 1)):
            self.write(f"{name}.pqr", ion(charge, 2, x=100 * (name == "=far")))
        files = ("one.pqr", "minus.pqr", "it's two.pqr", "=far.pqr")
        self.run_molvolt("batch", *files, "--align", "none", "--similarity", "m.csv", *COARSE)
        first = self.table("m.csv")[0]
        self.assertEqual((first["name"], first["'=far"]), ("one", ""))
        for name, index in (("one", 1), ("minus", -1), ("it's two", 2 * 2 / (1 + 4))):
            self.assertAlmostEqual(float(first[name]), index, delta=1e-3)
        branch = re.escape(f"{math.sqrt(2 - 2 * 0.8) / 2:.3f}") + r"\d*"
        self.assertRegex(self.read("m.nwk"), rf"\('one':{branch},'it''s two':{branch}\)")

    def test_a_turned_copy_is_alike_and_a_mutant_is_as_compare_finds_it(self):
        self.write("a.pdb", PEPTIDE)
        self.write("turned.pdb", [atom._replace(at=(atom.at[1] + 30, atom.at[2], atom.at[0] - 9)) for atom in PEPTIDE])
        self.write("list.csv", "file,variant\na.pdb\nturned.pdb\nturned.pdb,D3N\n")
        self.run_molvolt("batch", "list.csv", "--similarity", "m.csv", *COARSE)
        first = self.table("m.csv")[0]
        self.assertAlmostEqual(float(first["turned"]), 1, delta=0.01)
        expected = self.json_of("compare", "a.pdb", "--mutate", "D3N", "--model", "pb", "--spacing", 1)["hodgkin"]
        self.assertAlmostEqual(float(first["turned_D3N"]), expected, delta=0.03)

    @long
    def test_each_row_gets_a_picture(self):
        self.write("a b.pqr", ion(-3, 2))
        self.run_molvolt("batch", "a b.pqr", "--pictures", "p", *COARSE, "-o", "out.csv")
        self.assertGreater(len(Picture(self.folder / "p/a_b.png", most_rows=300).where(is_drawn)), 20_000)


class Lists(Batch):
    def items(self, text, name="list.csv", status=0):
        (self.folder / name).write_bytes(text.encode())
        done = self.run_molvolt("batch", name, *COARSE, "-o", "out.csv", status=status)
        self.said = done.stderr
        return None if status else [(row["file"], row["variant"], row["ph"]) for row in self.table()]

    def test_a_list_may_be_saved_in_many_ways(self):
        self.write("a.pdb", PEPTIDE)
        expected = [("a.pdb", "", "2.5"), ("a.pdb", "K2E,D3N", "")]
        for text in (
            'file,variant,ph\na.pdb,,2.5\na.pdb,"K2E,D3N",\n',
            '\ufeff"Structure";"pH";"Mutations";\r\n\r\n"a.pdb";2,5;WT;\r\na.pdb ; ; K2E/D3N\r\n;;;\r\n',
            '"","file","variant","ph"\n"1","a.pdb",NA,2.5\n"2","a.pdb","K2E,D3N",NA\n',
            "My screen, 2026\n\nPH\tFile name\tscore\tmutant\r2.5\ta.pdb\t7\n\ta.pdb\t8\tK2E D3N",
        ):
            self.assertEqual(self.items(text), expected)
        self.assertIn("is taken for a title", self.said)
        self.assertRegex(self.said, "column .score. is not used")
        self.assertEqual(self.items("pair.pqr\n# none\npair.pqr\n", "files.txt"), [("pair.pqr", "", "")] * 2)
        self.items("file,name\npair.pqr,a\npair.pqr,a\npair.pqr,a_2\n")
        self.assertEqual([row["name"] for row in self.table()], ["a", "a_3", "a_2"])

    def test_a_list_that_could_be_misread_is_refused(self):
        self.write("out.csv", "an old table")
        for text, words in {
            "file,variant\npair.pqr,K2E,D3N\n": "list.csv:2: the line has 3 cells",
            "file,ph\npair.pqr,neutral\n": "is no number",
            "file,variant\n,K2E\n": "names no file",
            "pair.pqr,K2E\n": "needs a heading",
            "file,path\npair.pqr,pair.pqr\n": "mean the same",
            'file\n"pair.pqr\n': "not closed",
            "file\ngone.pdb\nlost.pdb\n": "every row failed",
        }.items():
            self.items(text, status=1)
            self.assertIn(words, self.said)
        self.assertEqual((self.read("out.csv"), self.files()), ("an old table", ["list.csv", "out.csv", "pair.pqr"]))
        self.assertIn("is an input", self.run_molvolt("batch", "list.csv", "-o", "list.csv", status=2).stderr)

    def test_a_flag_that_has_no_effect_is_named(self):
        said = self.run_molvolt("batch", "pair.pqr", "--membrane-centre", 3, "--align", "none", *COARSE).stderr
        self.assertIn("--membrane-centre has no effect", said)
        self.assertIn("--align has no effect", said)


class Interruptions(Batch):
    WORDS = ("batch", "list.csv", "--spacing", 1, "--surface-spacing", 1)

    def setUp(self):
        super().setUp()
        text = self.read(self.write("a.pdb", PEPTIDE))
        self.write("empty.pdb", "")
        self.write("words.cif", "this is no structure\n")
        (self.folder / "cut.pdb.gz").write_bytes(gzip.compress(text.encode())[:200])
        self.write("far.pqr", ion(1, 2, x="nan"))
        lines = [f"a.pdb,{site}{to}" for site in ("K2", "D3", "Y4") for to in "AERNSLFH"]
        for n, name in enumerate(("empty.pdb", "words.cif", "cut.pdb.gz", "far.pqr", "gone.pdb")):
            lines.insert(5 * n, name)
        self.write("list.csv", "\n".join(["file,variant", *lines]))
        self.words = (*self.WORDS, "-o", "out.csv", "--similarity", "m.csv")

    def outputs(self):
        texts = [self.read(name) for name in ("out.csv", "m.csv", "m.nwk")]
        (self.folder / "out.csv").unlink()
        return texts

    def unbroken(self):
        self.assertIn("5 of 29 rows failed", self.run_molvolt(*self.words, "--backend", "cpu").stderr)
        self.assertEqual([n for n, row in enumerate(self.table()) if row["error"]], [0, 5, 10, 15, 20])
        return self.outputs()

    def kill_after_some_rows(self):
        journal = self.folder / "out.csv.partial"
        least = 30_000 + (journal.stat().st_size if journal.exists() else 0)
        words = map(str, (MOLVOLT, *self.words, "--backend", "cpu"))
        with subprocess.Popen(list(words), cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            while not journal.exists() or journal.stat().st_size < least:
                self.assertIsNone(run.poll())
                time.sleep(0.002)
            run.kill()
        return journal

    @long
    def test_a_batch_that_is_killed_twice_ends_with_the_same_table(self):
        expected = self.unbroken()
        journal = self.kill_after_some_rows()
        journal.write_bytes(journal.read_bytes()[:-7])  # as if the kill had come within a write
        kept = self.kill_after_some_rows().read_bytes()
        self.assertIn("with other settings", self.run_molvolt(*self.words, "--salt", 0.1, status=1).stderr)
        self.assertEqual(journal.read_bytes(), kept)
        self.assertGreater(self.json_of(*self.words, "--backend", "cpu")["resumed"], 1)
        self.assertEqual(self.outputs(), expected)
        self.assertFalse(journal.exists())

    def test_a_file_that_has_changed_is_computed_again(self):
        self.kill_after_some_rows()
        before = (self.folder / "a.pdb").stat()
        self.write("a.pdb", self.read("a.pdb").replace("1.00", "0.90", 1))
        os.utime(self.folder / "a.pdb", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.json_of(*self.words, "--backend", "cpu")["resumed"], 0)

    def test_no_row_is_kept_that_was_superposed_on_another_structure(self):
        self.write("empty.pdb", PEPTIDE)  # the first row's
        self.kill_after_some_rows()
        self.write("empty.pdb", [atom._replace(at=(atom.at[0] + 9, *atom.at[1:])) for atom in PEPTIDE])
        self.assertEqual(self.json_of(*self.words, "--backend", "cpu")["resumed"], 0)

    @long
    def test_several_devices_and_ranks_give_the_same_table(self):
        expected = self.unbroken()
        self.run_molvolt(*self.words, "--devices", "cpu,cpu,cpu", "--partition", "block")
        self.assertEqual(self.outputs(), expected)
        if MPIEXEC:
            self.kill_after_some_rows()
            subprocess.run(
                mpi_command(3, *self.words, "--backend", "cpu"),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=True,
            )
            self.assertEqual(self.outputs(), expected)


if __name__ == "__main__":
    unittest.main()
