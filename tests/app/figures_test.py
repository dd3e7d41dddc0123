"""Layers, light and figures, judged by their pixels. MOLVOLT names the binary.

With MOLVOLT_RECORD set, the reference pictures of the light are written anew. Look at them before you keep them.
"""

import json
import math
import os
import re
import shutil
import statistics
import struct
import subprocess
import unittest

from commands_test import DATA, VILLIN, long
from pdb_support import Atom, from_tleap
from picture_support import COMPLEX, PLAIN_LIGHT, Picture, PictureRunner, difference, is_drawn, is_gold

REFERENCES = DATA / "pictures"
GRID = ("--model", "pb", "--spacing", 0.8, "--origin", -28, -28, -28, "--shape", 71, 71, 71)


def ions(*places):
    return "".join(f"ATOM {n} K K {n} {x} {y} {z} 1.0 2.0\n" for n, (x, y, z) in enumerate(places, 1))


def centre_of(pixels):
    return tuple(statistics.mean(values) for values in zip(*pixels, strict=True))


class Layers(PictureRunner):
    def potentials(self, *words):
        self.said = self.run_molvolt("render", *words, "-o", "out.ply").stderr
        header, _, body = (self.folder / "out.ply").read_bytes().partition(b"end_header\n")
        count = int(re.search(rb"element vertex (\d+)", header)[1])
        return [row[-1] for row in struct.iter_unpack("<6f4Bf", body[: 32 * count])]

    def test_the_usual_surface_leaves_the_drug_in_sight(self):
        entry = self.write("entry.pdb", COMPLEX)
        self.assertGreater(len(self.picture(entry, "--show", "surface").where(is_gold)), 20)
        self.assertIn("the field is without DRG", self.said)
        self.assertEqual(
            self.picture(entry, "--layer", "surface: all", "--layer", "sticks: ligand; carbon=gold").where(is_gold), []
        )

    def test_a_part_that_is_not_used_changes_no_picture(self):
        entry = self.write("entry.pdb", COMPLEX)
        self.picture(entry, "--show", "surface", "--part", "ligand")
        self.assertIn("--part has no effect", self.said)
        self.assertIn("the field is without DRG", self.said)

    def test_the_focus_does_not_cut_a_ligands_complementarity(self):
        words = (self.write("entry.pdb", COMPLEX), "--part", "ligand", "--complementarity", "--show", "surface")
        cut, whole = (self.picture(*words, *more).where(is_drawn) for more in (["--slab", -20], ["--no-slab"]))
        self.assertGreater(len(whole), 100)
        self.assertAlmostEqual(len(cut) / len(whole), 1, delta=0.2)

    def test_a_pocket_has_the_potential_of_a_file_with_no_ligand(self):
        self.run_molvolt("prepare", self.write("entry.pdb", COMPLEX), "-o", "both.pqr")
        self.write("alone.pqr", "".join(line for line in self.read("both.pqr").splitlines(True) if " DRG " not in line))
        layer = ("--layer", "surface: polymer", *GRID)
        ours, alone = sorted(self.potentials("both.pqr", *layer)), sorted(self.potentials("alone.pqr", *layer))
        for share in (0.05, 0.25, 0.5, 0.75, 0.95):  # the two meshes lie on different lattices
            self.assertAlmostEqual(ours[int(share * len(ours))], alone[int(share * len(alone))], delta=0.05)
        self.assertIn("without DRG", self.run_molvolt("methods", "both.pqr", *layer).stdout)
        self.assertNotEqual(sorted(self.potentials("both.pqr", *layer, "--charges", "all")), ours)
        self.assertNotIn("is without", self.said)

    def test_a_slab_opens_a_closed_surface_and_spares_the_focus(self):
        layers = (
            self.write("entry.pdb", COMPLEX),
            "--layer",
            "surface: all; colour=sky",
            "--layer",
            "sticks: ligand; carbon=gold",
        )
        cut = self.picture(*layers, "--focus", "ligand", *PLAIN_LIGHT)
        self.assertGreater(len(cut.where(is_gold)), 100)
        self.assertGreater(len(cut.where(lambda red, green, blue: 150 < blue < red < blue + 15)), 1000)  # the cap
        self.assertEqual(self.picture(*layers, "--focus", "ligand", "--no-slab").where(is_gold), [])

    def test_atoms_are_selected_by_their_numbers(self):
        peptide = [atom._replace(factor=20.1 * atom.number) for atom in COMPLEX if atom.record == "ATOM"]
        for name, scale in (("percent.pdb", 1), ("share.pdb", 0.0098)):
            self.write(name, [atom._replace(factor=scale * atom.factor) for atom in peptide])
        cases = {
            "bfactor > 70": "45",
            "BFACTOR>=60.3": "345",
            "b<40.2": "1",
            "bfactor = 40.2": "2",
            "acidic or basic": "23",
        }
        for name, text, numbers in [
            *(("percent.pdb", *case) for case in cases.items()),
            ("share.pdb", "plddt > 70", "45"),
        ]:
            atoms = self.json_of("select", name, "-s", text)["atoms"]
            self.assertEqual("".join(sorted({atom["resid"] for atom in atoms})), numbers, text)
        for text in ("bfactor 70", "bfactor > high", "bfactor => 3", "bfactor > nan"):
            self.assertIn("is needed here", self.run_molvolt("select", "percent.pdb", "-s", text, status=2).stderr)

    def test_a_layer_may_be_typed_in_many_ways_and_a_wrong_one_is_named(self):
        def stored(text, status=0):
            done = self.run_molvolt("render", "pair.pqr", "--layer", text, "-o", "a.molvolt", status=status)
            return done.stderr if status else json.loads(self.read("a.molvolt"))["picture"]["layers"]

        for text in ("spheres: name NA; colour=grey; opacity=0.5", " Sphere :name NA ;Color = GRAY;; opacity = 0,5 ;"):
            self.assertEqual(stored(text), ["spheres: name NA; colour=grey; opacity=0.5"])
        for text, words in {
            "ribbon: all": "is not one of surface",
            "sticks: all; opacity=50": "from 0 to 1",
            "sticks: all; shine=1": "is not one of colour=",
            "sticks: all; colour=potential": "only a surface",
            "sticks: all; colour=#12345": "#RRGGBB",
            "sticks: resid 99": "selects no atom",
            "sticks: all; molecule=2": "no such one",
        }.items():
            self.assertIn(words, stored(text, status=2))

    def test_the_hydrogen_bonds_of_a_helix_go_four_residues_back(self):
        self.run_molvolt(
            "render", *VILLIN, "--layer", "cartoon", "--hydrogen-bonds", "all", "--spacing", 3, "-o", "a.pml"
        )
        atoms = self.json_of("select", *VILLIN)["atoms"]
        pairs = re.findall(
            r"distance hydrogen_bonds, molecule and rank (\d+), molecule and rank (\d+)", self.read("a.pml")
        )
        ends = [{atoms[int(rank)]["name"]: int(atoms[int(rank)]["resid"]) for rank in pair} for pair in pairs]
        steps = [bond["N"] - bond["O"] for bond in ends if set(bond) == {"N", "O"}]
        self.assertGreaterEqual(steps.count(4), 10)  # villin's headpiece is three helices
        self.assertLessEqual(set(steps), {3, 4, 5})

    def test_dashes_bridge_a_short_gap_in_a_cartoon(self):
        def drawn(*selections):
            layers = [word for text in selections for word in ("--layer", f"cartoon: {text}; colour=red")]
            return set(self.picture(*VILLIN, *layers, *PLAIN_LIGHT, size=(240, 180)).where(is_drawn))

        self.assertGreater(len(drawn("not resid 15-20") - drawn("resid 1-14", "resid 21-35")), 30)
        self.assertEqual(drawn("not resid 10-25"), drawn("resid 1-9", "resid 26-35"))

    def test_a_surface_on_a_part_of_a_chain_gets_a_note(self):
        for selection, is_noted in (("resid 1-20", True), ("protein and not hydrogen", False)):
            said = self.run_molvolt("methods", *VILLIN, "--spacing", 3, "--layer", f"surface: {selection}").stderr
            self.assertEqual("has a part of a chain" in said, is_noted)

    def test_a_metals_bond_is_drawn_though_the_file_has_it_as_a_bond(self):
        atoms = "1 FE 0 0 0 Fe 1 HEM 2.0\n2 N 2.1 0 0 N.ar 2 IMD -0.5\n3 C 3.4 0 0 C.ar 2 IMD 0.5\n"
        text = f"@<TRIPOS>MOLECULE\nsite\n3 2\nSMALL\nUSER_CHARGES\n@<TRIPOS>ATOM\n{atoms}"
        self.write("site.mol2", text + "@<TRIPOS>BOND\n1 1 2 1\n2 2 3 1\n")
        self.run_molvolt("render", "site.mol2", "--spacing", 2, "--hydrogen-bonds", "resname HEM", "-o", "a.pml")
        self.assertIn("hydrogen_bonds, molecule and rank 0, molecule and rank 1\n", self.read("a.pml"))

    def test_a_turned_copy_is_superposed_and_has_the_same_colours(self):
        atoms = from_tleap("peptides")
        self.write("turned.pdb", [atom._replace(at=(atom.at[1] + 30, atom.at[2], atom.at[0] - 9)) for atom in atoms])
        both = (self.write("first.pdb", atoms), "--add", "turned.pdb", "--show", "surface")
        rows = self.picture(*both, size=(240, 120)).rows
        left, right = ([pixel for row in rows for pixel in row[start : start + 120]] for start in (0, 120))
        self.assertGreater(sum(is_drawn(*pixel) for pixel in left), 500)
        self.assertLess(difference(left, right), 0.5)
        self.assertIn("to 0.00 Å", self.said)
        self.run_molvolt("render", *both, "--superposed", "-o", "both.molvolt")
        alone = self.picture("first.pdb", "--show", "surface", size=(160, 90)).where(is_drawn)
        self.assertAlmostEqual(
            centre_of(self.picture("both.molvolt", size=(160, 90)).where(is_drawn))[0], centre_of(alone)[0], delta=3
        )


class Light(PictureRunner):
    def test_a_shadow_falls_where_the_key_light_casts_it(self):
        wall = [(x, y, 0) for x in range(-20, 21) for y in range(-20, 21)]
        words = (
            self.write("wall.pqr", ions(*wall, (0, 0, 14))),
            "--layer",
            "spheres: all; colour=white",
            "--orient",
            "front",
        )
        words += ("--orthographic", "--no-occlusion", "--no-silhouettes", "--no-depth-cue")
        lit, plain = self.picture(*words, size=(184, 184)), self.picture(*words, "--no-shadows", size=(184, 184))
        darker = [(x, y) for x, y in plain.where(is_drawn) if lit.rows[y][x][0] < plain.rows[y][x][0] - 40]
        # Four pixels to the Å. The light comes from (-0.38, 0.52, 0.765), and the wall's face is 2.7 Å up.
        for found, slope in zip(centre_of(darker), (0.38 / 0.765, 0.52 / 0.765), strict=True):
            self.assertAlmostEqual(found, 92 + 4 * slope * (14 - 2.7), delta=3)

    def test_an_orthographic_camera_draws_near_and_far_alike(self):
        words = (
            self.write("two.pqr", ions((-6, 0, 20), (6, 0, -20))),
            "--layer",
            "spheres",
            "--orient",
            "front",
            *PLAIN_LIGHT,
        )
        for flags, least, most in ((("--orthographic",), 0.97, 1.03), ((), 2, 100)):
            drawn = self.picture(*words, *flags).where(is_drawn)
            near = sum(x < 80 for x, _ in drawn)
            self.assertTrue(least < near / (len(drawn) - near) < most, flags)

    @long
    def test_tiles_leave_no_seam(self):
        words = (*VILLIN, "--show", "surface", "--zoom", 3)
        rows = self.picture(*words, "--supersample", 4, size=(1024, 40)).rows  # a tile is 512 pixels wide
        steps = [difference([row[x] for row in rows], [row[x + 1] for row in rows]) for x in range(500, 523)]
        self.assertLess(steps[11], 1.5 * max(steps[:11] + steps[12:]))

    @long
    def test_the_light_is_as_in_the_reference_pictures(self):
        entry = self.write("entry.pdb", COMPLEX)
        for name, words in {
            "surface": (*VILLIN, "--show", "surface"),
            "spheres": (*VILLIN, "--layer", "spheres; hydrogens=all"),
            "cartoon": (DATA / "rna.pdb.gz", "--layer", "cartoon"),
            "clear": (*VILLIN, "--layer", "cartoon", "--layer", "surface; opacity=0.4"),
            "pocket": (entry, "--layer", "surface", "--layer", "sticks: ligand", "--focus", "ligand"),
        }.items():
            with self.subTest(name):
                ours = self.picture(*words, "--supersample", 2).pixels()
                if "MOLVOLT_RECORD" in os.environ:
                    shutil.copy(self.folder / "out.png", REFERENCES / f"{name}.png")
                self.assertLess(difference(ours, Picture(REFERENCES / f"{name}.png").pixels()), 0.1)

    @long
    def test_the_references_would_notice_the_loss_of_each_part_of_the_light(self):
        reference = Picture(REFERENCES / "spheres.png").pixels()
        for flag in PLAIN_LIGHT:
            without = self.picture(*VILLIN, "--layer", "spheres; hydrogens=all", "--supersample", 2, flag)
            self.assertGreater(difference(without.pixels(), reference), 0.1, flag)

    def test_a_scene_of_version_1_keeps_its_parts_colours_and_camera(self):
        """The reference was drawn before there were layers or light maps."""
        then = Picture(REFERENCES / "version_1.png").pixels()

        def distance(*flags):
            return difference(self.picture(REFERENCES / "version_1.molvolt", *flags, size=(240, 180)).pixels(), then)

        self.assertLess(distance(), 2.5)  # the new light accounts for 2.1
        for flags in (("--turn", 5, 0), ("--show", "isosurface,slice"), ("--colour-map", "orange-purple")):
            self.assertGreater(distance(*flags), 2.5, flags)


class Figures(PictureRunner):
    def test_a_size_in_centimetres_is_stated_in_the_file(self):
        self.run_molvolt("render", "pair.pqr", "--size-cm", 2.54, 1.27, "--dpi", 200, "--spacing", 2, "-o", "a.png")
        picture = Picture(self.folder / "a.png")
        self.assertEqual((picture.width, picture.height, picture.rows[0][0]), (200, 100, (255, 255, 255)))
        self.assertEqual(struct.unpack(">IIB", picture.chunks[b"pHYs"]), (7874, 7874, 1))
        self.assertIn(
            "a side must have", self.run_molvolt("render", "--size-cm", 190, 9, "-o", "a.png", status=2).stderr
        )

    @long
    def test_no_lettering_lies_over_the_molecule_and_each_has_its_switch(self):
        def bands(*flags):
            words = (
                self.write("one.pqr", ions((0, 0, 0))),
                "--layer",
                "surface",
                "--range",
                1e-3,
                "--zoom",
                3,
                *PLAIN_LIGHT,
                *flags,
            )
            rows = self.picture(*words, size=(400, 240), legend=True).rows
            inside = [y for y, row in enumerate(rows) if is_drawn(*row[0])]
            self.assertTrue(all(blue > red + 40 for y in inside for red, _, blue in rows[y]), flags)
            return inside[0], len(rows) - 1 - inside[-1]

        top, foot = bands()
        self.assertEqual(bands("--title", ""), (0, foot))
        self.assertEqual(bands("--title", "[Ca2+] %s##x"), (top, foot))
        self.assertLess(bands("--no-colour-bar")[1], bands("--no-caption")[1])
        self.assertEqual(bands("--no-colour-bar", "--no-caption"), (top, 0))

    def test_a_title_has_the_signs_of_chemistry(self):
        words = ("pair.pqr", "--show", "atoms", "--spacing", 3, "--title")
        drawn = {tuple(self.picture(*words, sign, size=(400, 300)).pixels()) for sign in "⁺⁻′→"}
        self.assertEqual(len(drawn), 4)

    def test_panels_show_the_front_and_the_back(self):
        words = ("pair.pqr", "--show", "surface", "--orient", "front", "--panels", "front-back")
        picture = self.picture(*words, size=(240, 120))
        red, blue = picture.where(lambda r, _, b: r > b + 40), picture.where(lambda r, _, b: b > r + 40)
        self.assertGreater(*(centre_of([(x, y) for x, y in found if x < 120])[0] for found in (red, blue)))
        self.assertLess(*(centre_of([(x, y) for x, y in found if x >= 120])[0] for found in (red, blue)))

    def test_a_membrane_protein_stands_upright(self):
        rod = self.write("rod.pqr", ions(*((0, 0, z) for z in range(-24, 25, 2))))
        picture = self.picture(
            rod, "--model", "pb", "--membrane", 20, "--spacing", 2, "--layer", "spheres; colour=blue"
        )
        xs, ys = zip(*picture.where(lambda red, _, blue: blue > red + 40), strict=True)
        self.assertGreater(max(ys) - min(ys), 5 * (max(xs) - min(xs)))
        band = [y for _, y in picture.where(lambda red, _, blue: red > blue + 15)]
        self.assertAlmostEqual((max(band) - min(band)) / (max(ys) - min(ys)), 20 / 53.5, delta=0.08)

    def test_the_methods_count_what_was_left_out(self):
        water = Atom("O", "HOH", 20, (30, 0, 0), "O", record="HETATM")
        text = self.run_molvolt(
            "methods", self.write("entry.pdb", [*COMPLEX, water]), "--ligand-charges", "none"
        ).stdout
        self.assertIn("1 × DRG", text)

    @unittest.skipUnless(shutil.which("ffprobe"), "this needs ffmpeg")
    def test_a_film_is_an_mp4_file(self):
        film = ("render", "pair.pqr", "--show", "atoms", "--size", 65, 49, "--frames", 6, "--spin", "--fps", 12)
        self.run_molvolt(*film, "-o", "./-a; b.mp4")
        probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", self.folder / "-a; b.mp4"]
        stream = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"][0]
        self.assertEqual((stream["width"], stream["nb_frames"], stream["pix_fmt"]), (64, "6", "yuv420p"))
        self.assertTrue(math.isclose(float(stream["duration"]), 0.5))
        self.write("old.mp4", "an old film")
        self.assertIn("needs ffmpeg", self.run_molvolt(*film, "-o", "old.mp4", status=1, env={"PATH": "/none"}).stderr)
        self.assertEqual(self.read("old.mp4"), "an old film")


if __name__ == "__main__":
    unittest.main()
