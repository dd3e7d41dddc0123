"""A flag that a job cannot use is named, and one that it can is not. MOLVOLT names the binary."""

import re
import shlex
import unittest

from commands_test import DATA, VILLIN, Runner

RNA = f"{DATA}/rna.prmtop.gz {DATA}/rna.dcd"
PROTEIN = " ".join(map(str, VILLIN))
COARSE = "--spacing 3 --backend cpu"


class UnusedFlags(Runner):
    def assert_unused(self, command, flags=""):
        with self.subTest(command):
            said = self.run_molvolt(*shlex.split(command)).stderr
            self.assertEqual(
                sorted(re.findall(r"(--\S+) has no effect(?: for now)?: \w", said)), sorted(flags.split()), said
            )

    def test_of_the_field(self):
        self.assert_unused(f"map pair.pqr {COARSE} --salt 0.1 -o a.dx", "--salt")
        self.assert_unused(f"map pair.pqr {COARSE} --salt 0.1 --model debye -o a.dx")
        self.assert_unused(f"compare pair.pqr {COARSE} --salt 0.1 --against-model debye")
        self.assert_unused(f"map pair.pqr {COARSE} --map-temperature 310 -o a.dx")
        self.assert_unused(f"histogram pair.pqr {COARSE} --map-temperature 310 --units mV", "--map-temperature")
        self.assert_unused(f"map pair.pqr {COARSE} --method direct --accuracy 1e-3 -o a.dx", "--accuracy")
        self.assert_unused(f"map pair.pqr {COARSE} --sum solute --map-units mV -o a.dx", "--sum --map-units")
        self.assert_unused(f"map pair.pqr {COARSE} --kernel scalar --tile-atoms 8 -o a.dx", "--tile-atoms")
        self.assert_unused(f"map pair.pqr {COARSE} --partition block -o a.dx", "--partition")
        self.assert_unused(f"surface pair.pqr {COARSE} --offset 2 --range 3", "--spacing --range")
        self.assert_unused("surface pair.pqr --method multilevel --accuracy 1e-3", "--method --accuracy")
        self.assert_unused(f"ions pair.pqr {COARSE} --count 1 --units mV", "--units")

    def test_of_poisson_boltzmann(self):
        self.assert_unused(f"map pair.pqr {COARSE} --nonlinear --radii parse -o a.dx", "--nonlinear --radii")
        self.assert_unused(f"map pair.pqr {COARSE} --model pb --method direct --accuracy 1e-3 -o a.dx", "--method")
        self.assert_unused("solvation pair.pqr --salt 0 --ion-radius 1 --nonlinear", "--ion-radius --nonlinear")
        self.assert_unused("solvation pair.pqr --membrane-centre 3 --padding 5", "--membrane-centre --padding")
        self.assert_unused("solvation pair.pqr --backend cpu --pb-block-size 64 --pb-sweeps 1", "--pb-block-size")
        self.assert_unused(f"compare pair.pqr {COARSE} --against-model pb --inner-dielectric 4 --probe-radius 0")

    def test_of_a_map_from_a_file(self):
        self.run_molvolt("map", "pair.pqr", *COARSE.split(), "-o", "a.dx")
        self.assert_unused("map a.dx --units mV --map-units kT/e -o b.dx")
        self.assert_unused("map a.dx --spacing 1 --model debye --keep solute -o b.dx", "--spacing --model --keep")
        self.assert_unused("probe pair.pqr a.dx --at all --own-residue --charges all", "--own-residue --charges")
        self.assert_unused("compare pair.pqr a.dx --padding 4 --model debye", "--padding")
        self.assert_unused("lines pair.pqr a.dx --lines 2 --charges 'resid 1'")  # lines end at the charges
        self.assert_unused("select pair.pqr a.dx --map-units mV", "--map-units")
        self.assertIn("a structure is needed", self.run_molvolt("ions", "a.dx", "--count", 2, status=1).stderr)

    def test_of_a_scene(self):
        self.assert_unused(f"render {RNA} {COARSE} --shape 5 5 5 --lines 9 --temperature 310 -o fixed.molvolt")
        self.assert_unused("map fixed.molvolt --padding 3 --frame 2 -o a.dx", "--padding")
        self.assert_unused("average fixed.molvolt --frame 2 -o a.dx", "--frame")
        self.assert_unused("energy fixed.molvolt --cutoff 8 --gb-salt 0.1", "--cutoff")
        self.assert_unused(f"render {RNA} {COARSE} --statistic mean -o mean.molvolt")
        self.assert_unused("map mean.molvolt --frame 2 --padding 3 -o a.dx", "--frame")

    def test_a_scene_of_one_frame_takes_another(self):
        self.assert_unused(f"render {RNA} {COARSE} --frame 2 -o second.molvolt")
        for frame in (1, 3):
            atoms = self.json_of("select", *RNA.split(), "--frame", frame)
            self.assertEqual(self.json_of("select", "second.molvolt", "--frame", frame), atoms)

    def test_of_dynamics(self):
        run = f"md {PROTEIN} --backend cpu --steps 1"
        self.assert_unused(f"{run} --friction 2 --every 1 --log a.csv")
        self.assert_unused(f"{run} --friction 2 --thermostat none --every 1", "--friction --every")
        self.assert_unused(f"{run} --step-block-size 64", "--step-block-size")
        isolated = "--thermostat none --temperature 100 --seed 2"
        self.assert_unused(f"{run} {isolated} -o end.rst7")
        self.assert_unused(f"md {VILLIN[0]} end.rst7 --steps 1 {isolated}", "--temperature --seed")

    def test_of_pictures(self):
        picture = f"render pair.pqr {COARSE} --size 32 32"
        self.assert_unused(f"{picture} --show surface,lines --opacity 0.5 --lines 3 -o a.png")
        self.assert_unused(f"{picture} --opacity 0.5 --lines 3 --seed 2 -o a.png", "--opacity --lines --seed")
        self.assert_unused(f"{picture} --show surface --slice-axis x -o a.png", "--spacing --slice-axis")
        self.assert_unused(f"{picture} --zoom 2 --draw all --range 3 -o a.glb", "--size --zoom --draw --range")
        self.assert_unused(f"{picture} --show atoms --level 3 --units mV -o a.png", "--spacing --level --units")
        self.assert_unused(f"methods pair.pqr {COARSE} --show surface --offset 2 --opacity 0.5", "--opacity")

    def test_of_benchmarks(self):
        self.assert_unused(f"bench --random-atoms 9 {COARSE} --charges all --frame 1", "--charges --frame")

    def test_a_mistyped_command_is_named_with_the_nearest(self):
        for typed, nearest in (("mpa", "map"), ("MAP", "map"), ("rendr", "render"), ("hist", "histogram")):
            said = self.run_molvolt(typed, "pair.pqr", "-o", "a.dx", status=2).stderr
            self.assertIn(f'"{typed}" is no command, and no file; the nearest command is {nearest}', said)
        self.assertIn("the nearest command is map", self.run_molvolt("--json", "mpa", "pair.pqr", status=2).stderr)
        self.assertNotIn("nearest", self.run_molvolt("xyzzy", "--help", status=2).stderr)
        self.assertNotIn("no command", self.run_molvolt("mpa.pqr", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
