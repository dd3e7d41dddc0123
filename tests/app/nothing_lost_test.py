"""No file is overwritten by mistake, no run is lost, and no flag or pin is ignored."""

import contextlib
import json
import math
import os
import signal
import subprocess
import unittest

from chemistry_test import cysteine_peptide
from commands_test import DATA, MOLVOLT, PAIR, VILLIN
from pdb_support import PdbRunner, heavy


class Files(PdbRunner):
    def test_no_output_replaces_an_input(self):
        self.write("in.pdb", heavy(self.villin()))
        self.write("points.csv", "x,y,z\n1,2,9\n")
        self.run_molvolt("map", "pair.pqr", "--spacing", 3, "-o", "m.dx")
        (self.folder / "link.pdb").symlink_to("in.pdb")
        before = {name: self.read(name) for name in self.files()}
        for words in (
            ("prepare", "in.pdb", "-o", "./in.pdb"),
            ("prepare", "in.pdb", "-o", "link.pdb"),
            ("md", "in.pdb", "--steps", 1, "-o", "in.pdb"),
            ("probe", "pair.pqr", "--points", "points.csv", "-o", "points.csv"),
            ("compare", "pair.pqr", "--with", "m.dx", "-o", "m.dx"),
        ):
            self.assertIn("is an input", self.run_molvolt(*words, status=2).stderr)
        self.assertEqual({name: self.read(name) for name in self.files()}, before)

    def test_a_scene_keeps_a_name_that_is_not_utf8(self):
        name = self.write(os.fsdecode(b"prot\xe9ine.pqr"), PAIR)
        subprocess.run([MOLVOLT, "render", name, "-o", "s.molvolt"], cwd=self.folder, capture_output=True, check=True)
        self.assertEqual(self.json_of("info", "s.molvolt")["atoms"], 2)


class Runs(PdbRunner):
    @contextlib.contextmanager
    def endless_run(self, *flags):
        words = [MOLVOLT, "md", *VILLIN, "--steps", "1000000000", "--every", "1", "--log", "log.csv", *flags]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            try:
                self.wait_for_output(lambda: [run.pid], least_bytes=200)
                yield run
            finally:
                run.kill()

    def test_two_runs_cannot_share_an_output(self):
        with self.endless_run("--checkpoint", "first.checkpoint"):
            second = ("md", *VILLIN, "--steps", 2, "--log", "log.csv", "--checkpoint", "second.checkpoint")
            self.assertIn("another run is writing", self.run_molvolt(*second, status=1).stderr)
        steps = [int(line.split(",")[0]) for line in self.read("log.csv.partial").splitlines()[1:-1]]
        self.assertEqual(steps, list(range(len(steps))))

    def test_a_terminal_that_hangs_up_keeps_the_run_so_far(self):
        with self.endless_run() as run:
            run.send_signal(signal.SIGHUP)
            run.wait()
        self.assertGreater(self.read("log.csv").count("\n"), 2)

    def test_a_run_does_not_go_on_with_other_masses_or_parameters(self):
        topology = self.unpacked(VILLIN[0])
        job = ("md", self.write("in.prmtop", topology), VILLIN[1], "--checkpoint", "run.checkpoint", "--steps")
        self.run_molvolt(*job, 2)
        for section in ("MASS", "BOND_FORCE_CONSTANT", "DIHEDRAL_FORCE_CONSTANT", "RADII"):
            before, after = topology.split(f"%FLAG {section} ")
            lines = after.split("\n")
            lines[2] = f"{1.5 * float(lines[2][:16]) + 0.1:16.8E}{lines[2][16:]}"
            self.write("in.prmtop", f"{before}%FLAG {section} " + "\n".join(lines))
            self.assertIn("of another run", self.run_molvolt(*job, 4, "--resume", status=1).stderr)
        self.write("in.prmtop", topology)
        self.run_molvolt(*job, 4, "--resume")

    def test_a_scenes_pins_hold(self):
        self.run_molvolt("render", *VILLIN, "-o", "s.molvolt")
        scene = json.loads(self.read("s.molvolt"))
        scene["motion"]["pinned"] = [4]
        self.run_molvolt("md", self.write("s.molvolt", json.dumps(scene)), "--steps", 300, "-o", "end.pdb")
        start = self.villin()
        rows = self.json_of("select", VILLIN[0], "end.pdb", "-s", "all")["atoms"]
        moved = [math.dist(atom.at, (row["x"], row["y"], row["z"])) for atom, row in zip(start, rows, strict=True)]
        self.assertLess(moved[4], 0.25 * sum(moved) / len(moved))

    def test_water_is_rigid_however_its_topology_bonds_it(self):
        box = self.unpacked(DATA / "octahedron.prmtop.gz")
        sections = dict(part.split("\n", 1) for part in box.split("%FLAG ")[1:])
        sections = {name.strip(): text for name, text in sections.items()}

        def numbers(name):
            return [int(word) for word in sections[name].split("\n", 1)[1].split()]

        def put(name, values):
            rows = ("".join(f"{value:8}" for value in values[at : at + 10]) for at in range(0, len(values), 10))
            sections[name] = "%FORMAT(10I8)\n" + "\n".join(rows) + "\n"

        elements, bonds, pointers = map(numbers, ("ATOMIC_NUMBER", "BONDS_INC_HYDROGEN", "POINTERS"))
        kept = [bonds[at : at + 3] for at in range(0, len(bonds), 3)]
        kept = [bond for bond in kept if elements[bond[0] // 3] + elements[bond[1] // 3] > 2]
        put("BONDS_INC_HYDROGEN", [value for bond in kept for value in bond])
        put("POINTERS", [*pointers[:2], len(kept), *pointers[3:]])
        self.write(
            "bent.prmtop", box.split("%FLAG ")[0] + "".join(f"%FLAG {k}\n{text}" for k, text in sections.items())
        )

        done = self.run_molvolt("md", "bent.prmtop", DATA / "octahedron.rst7.gz", "--steps", 40, "-o", "end.rst7")
        self.assertIn("keeps water rigid", done.stderr)
        rows = self.json_of("select", "bent.prmtop", "end.rst7", "-s", "water and element H")["atoms"]
        at = [(row["x"], row["y"], row["z"]) for row in rows]
        self.assertLess(max(abs(math.dist(*pair) - 1.5139) for pair in zip(at[::2], at[1::2], strict=True)), 2e-3)


class Flags(PdbRunner):
    def test_a_repeated_mutation_adds(self):
        compare = ("compare", *VILLIN, "--spacing", 2)
        both = self.json_of(*compare, "--mutate", "K7A,D3A")["hodgkin"]
        self.assertEqual(self.json_of(*compare, "--mutate", "K7A", "--mutate", "D3A")["hodgkin"], both)
        self.assertNotEqual(self.json_of(*compare, "--mutate", "D3A")["hodgkin"], both)

    def test_any_other_repeated_flag_is_said(self):
        done = self.run_molvolt("map", "pair.pqr", "--spacing", 2, "--spacing", 3, "-o", "m.dx")
        self.assertIn("--spacing is given more than once", done.stderr)

    def test_chains_are_paired_in_whatever_order_they_come(self):
        first = heavy(self.villin())
        second = [atom._replace(chain="B").moved(25, 5, 0) for atom in cysteine_peptide()]
        self.write("ab.pdb", [*first, "TER", *second])
        self.write("ba.pdb", [atom.moved(3, 7, 11) for atom in (*second, *first)])
        self.assertGreater(self.json_of("compare", "ab.pdb", "--with", "ba.pdb", "--spacing", 2)["hodgkin"], 0.999)


if __name__ == "__main__":
    unittest.main()
