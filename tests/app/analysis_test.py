"""Runs the commands that measure, compare and draw, as a user would. MOLVOLT names the binary."""

import csv
import json
import math
import shutil
import struct
import unittest
import zlib

from commands_test import DATA, VILLIN, Runner

COULOMB = 332.0637  # kcal Å/(mol e²)
IN_VACUUM = ("--model", "vacuum", "--units", "kcal/mol/e")
SMALL = ("--size", 320, 240, "--spacing", 2)
RNA = (DATA / "rna.prmtop.gz", DATA / "rna.dcd")


def dx_values(path):
    return [float(word) for word in path.read_text().split("follows")[1].split("attribute")[0].split()]


def first_pixel(path):
    """No filter changes the first pixel of a PNG file."""
    data, packed, at = path.read_bytes(), b"", 8
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    return tuple(zlib.decompress(packed)[1 : {2: 4, 6: 5}[data[25]]])


class Analysis(Runner):
    def rows(self, name):
        return list(csv.DictReader((self.folder / name).read_text(encoding="utf-8-sig").splitlines()))

    def test_surface_tables_and_meshes_agree(self):
        report = self.json_of("surface", *VILLIN, "--residues", "r.csv", "--patches", "p.csv", "-o", "s.ply")
        self.assertAlmostEqual(sum(float(row["area (Å²)"]) for row in self.rows("r.csv")), report["area"], delta=0.1)
        self.assertGreater(float(self.rows("p.csv")[0]["mean (kT/e)"]), report["patch_level"])
        header, body = (self.folder / "s.ply").read_bytes().split(b"end_header\n")
        vertices, faces = (int(line.split()[2]) for line in header.splitlines() if line.startswith(b"element"))
        stride = (len(body) - 13 * faces) // vertices
        points = [struct.unpack_from("<3f", body, n * stride) for n in range(vertices)]
        area = 0
        for _, *corners in struct.iter_unpack("<B3I", body[vertices * stride :]):
            a, b, c = (math.dist(points[corners[n]], points[corners[n - 1]]) for n in range(3))
            area += math.sqrt(max((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c), 0)) / 4
        self.assertAlmostEqual(area, report["area"], delta=0.5)

        self.run_molvolt("surface", *VILLIN, "-o", "s.glb")
        data = (self.folder / "s.glb").read_bytes()
        magic, version, size, text_size = struct.unpack("<4sIII", data[:16])
        self.assertEqual((magic, version, size), (b"glTF", 2, len(data)))
        gltf = json.loads(data[20 : 20 + text_size])
        self.assertEqual(gltf["accessors"][gltf["meshes"][0]["primitives"][0]["indices"]]["count"], 3 * faces)

    def test_a_probe_on_an_atom_feels_the_other_charge(self):
        frame = self.json_of("probe", "pair.pqr", "--at", "name NA", "--shares", "s.csv", *IN_VACUUM)["frames"][0]
        self.assertAlmostEqual(frame["potential"][0], -0.5 * COULOMB / 3, delta=0.01)
        self.assertAlmostEqual(frame["field_mv_per_cm"][0], 0.5 * 1439.96 / 9, delta=0.01)
        self.assertEqual([(row["residue"], row["share (%)"]) for row in self.rows("s.csv")], [("CL 2", "100")])

    def test_shares_along_a_bond_sum_to_its_field_in_every_frame(self):
        bond = ("--bond", "resid 1 and name C6", "resid 1 and name O6")
        frames = self.json_of("probe", *RNA, *bond, "--shares", "s.csv")["frames"]
        self.assertEqual(len(frames), 3)
        for number, frame in enumerate(frames, 1):
            shares = [float(row["field along (MV/cm)"]) for row in self.rows("s.csv") if row["frame"] == str(number)]
            self.assertAlmostEqual(sum(shares), frame["along_bond_mv_per_cm"][0], delta=1e-4)

    def test_selections_choose_the_charges_and_the_grid(self):
        only = ("--charges", "name NA", "--grid-around", "name CL", "--padding", 1, "--spacing", 1)
        self.assertEqual(self.json_of("map", "pair.pqr", "-o", "m.dx", *only, *IN_VACUUM)["origin"], [3, 1, 2])
        self.assertAlmostEqual(dx_values(self.folder / "m.dx")[0], COULOMB / math.sqrt(6), delta=0.01)
        self.assertEqual(
            [atom["name"] for atom in self.json_of("select", "pair.pqr", "-s", "resid 2")["atoms"]], ["CL"]
        )
        self.assertIn(
            "name NA or\n            ^", self.run_molvolt("select", "pair.pqr", "-s", "name NA or", status=2).stderr
        )

    def test_an_average_is_the_mean_of_each_frames_map(self):
        grid = ("--shape", 4, 4, 4, "--origin", -30, -30, -30, "--spacing", 3)
        self.assertEqual(self.json_of("average", *RNA, "-o", "mean.dx", "--align", "none", *grid)["frames"], 3)
        for frame in (1, 2, 3):
            self.run_molvolt("map", *RNA, "--frame", frame, "-o", f"{frame}.dx", *grid)
        for mean, *values in zip(*(dx_values(self.folder / f"{name}.dx") for name in ("mean", 1, 2, 3)), strict=True):
            self.assertAlmostEqual(mean / (sum(values) / 3), 1, delta=1e-5)

    def test_our_map_of_an_ion_is_like_that_of_apbs(self):
        (self.folder / "ion.pqr").write_text("ATOM 1 NA NA 1 11.0 -5.5 24.5 1.0 1.0\n")
        report = self.json_of("compare", "ion.pqr", "--with", DATA / "apbs_ion.dx.gz", "--model", "debye", "--salt", 0)
        self.assertGreater(report["hodgkin"], 0.999)
        self.assertIn("nothing to compare", self.run_molvolt("compare", "ion.pqr", status=2).stderr)

    def test_ions_neutralise_and_keep_their_distance(self):
        report = self.json_of("ions", *RNA, "--spacing", 1.5, "--from-ions", 8, "-o", "salt.pqr")
        self.assertAlmostEqual(self.json_of("info", "salt.pqr")["net_charge"], 0, delta=0.01)
        places = [(ion["x"], ion["y"], ion["z"]) for ion in report["ions"]]
        self.assertEqual(len(places), 6)
        self.assertGreaterEqual(min(math.dist(a, b) for a in places for b in places if a != b), 8)

    def test_figures_have_their_size_and_background(self):
        for background, pixel in (("white", (255, 255, 255)), ("transparent", (0, 0, 0, 0))):
            self.run_molvolt(
                "render",
                *VILLIN,
                "-o",
                "f.png",
                "--show",
                "cartoon,lines",
                "--background",
                background,
                "--supersample",
                2,
                "--size",
                1100,
                90,
                "--spacing",
                2,
            )
            self.assertEqual(struct.unpack(">II", (self.folder / "f.png").read_bytes()[16:24]), (1100, 90))
            self.assertEqual(first_pixel(self.folder / "f.png"), pixel)

    def test_a_film_has_numbered_frames_that_differ(self):
        self.run_molvolt("render", "pair.pqr", "-o", "turn.png", "--frames", 3, "--spin", *SMALL)
        self.assertEqual(len({(self.folder / f"turn-000{n}.png").read_bytes() for n in (1, 2, 3)}), 3)

    def test_a_scene_draws_what_its_flags_drew_wherever_its_input_goes(self):
        look = ("--show", "surface,atoms,dipole", "--opacity", 0.5, "--off", "name CL", "--turn", 20, 30, *SMALL)
        for name in ("direct.png", "s.molvolt"):
            self.run_molvolt("render", "pair.pqr", "-o", name, "--no-legend", *look)
        (self.folder / "moved").mkdir()
        shutil.move(self.folder / "pair.pqr", self.folder / "moved/two.pqr")
        self.assertIn("pair.pqr is missing", self.run_molvolt("render", "s.molvolt", "-o", "s.png", status=1).stderr)
        for more, same in (((), True), (("--opacity", 1), False)):
            self.run_molvolt("render", "s.molvolt", "moved/two.pqr", "-o", "s.png", "--no-legend", *more)
            self.assertEqual((self.folder / "s.png").read_bytes() == (self.folder / "direct.png").read_bytes(), same)

    def test_fixed_places_stay_fixed_in_a_scenes_later_frames(self):
        grid = ("--shape", 30, 30, 30, "--origin", -10, -10, -10, "--spacing", 1.5)
        self.run_molvolt("map", *RNA, "--frame", 3, "-o", "third.dx", *grid)
        self.run_molvolt("render", *RNA, "-o", "s.molvolt", *grid)
        self.assertLess(
            self.json_of("compare", "s.molvolt", "--frame", 3, "--with", "third.dx")["rms_difference"], 1e-3
        )
        origin = self.json_of("map", "s.molvolt", "--frame", 3, "-o", "m.dx")["origin"]
        self.assertLess(math.dist(origin, (-10, -10, -10)), 1e-9)
        for command in (("select", "-s", "atom 1"), ("probe", "--at", "atom 1")):
            self.assertEqual(*(self.json_of(*command, *files, "--frame", 3) for files in (["s.molvolt"], RNA)))

    def test_breaking_a_disulfide_frees_its_other_half(self):
        self.assertIn(
            "CYX 33 to CYS",
            self.json_of("compare", DATA / "peptides.pdb.gz", "--mutate", "29=ALA", "--spacing", 3)["other"],
        )

    def test_the_methods_text_names_force_field_model_and_grid(self):
        text = self.json_of("methods", DATA / "rna.pdb.gz", "--model", "debye", "--spacing", 0.8)["methods"]
        for words in ("OL3", "Debye–Hückel", "0.8 Å apart", "no dielectric boundary", "Nothing was left out"):
            self.assertIn(words, text)


if __name__ == "__main__":
    unittest.main()
