"""Files from periodic simulations. A wrapped frame must give what the same frame gives unwrapped."""

import math
import unittest

from analysis_test import IN_VACUUM
from commands_test import VILLIN
from pdb_support import Atom, PdbRunner, box_line, find, heavy

SIDE = 60.0


def wrapped(atoms, side=SIDE):
    return [atom._replace(at=tuple(value % side for value in atom.at)) for atom in atoms]


def models(*frames, side=SIDE):
    return [box_line(side), *(item for atoms in frames for item in ("MODEL", *atoms, "ENDMDL"))]


def water(number, x, y, z):
    places = {"O": (x, y, z), "H1": (x + 0.957, y, z), "H2": (x - 0.240, y + 0.927, z)}
    return [Atom(name, "HOH", number, at, name[0]) for name, at in places.items()]


def waters(count, step=3.2):
    cells = [(i, j, k) for i in range(count) for j in range(count) for k in range(count)]
    return [atom for n, cell in enumerate(cells) for atom in water(n + 1, *(step * c + 1 for c in cell))]


class WrappedFrames(PdbRunner):
    def setUp(self):
        super().setUp()
        self.on_corner = self.villin()
        self.inside = [atom.moved(30, 30, 30) for atom in self.on_corner]

    def assert_frames_agree(self, *words):
        frames = self.json_of("probe", *words, *IN_VACUUM, "--bond", "atom 100", "atom 101")["frames"]
        for frame in frames[1:]:
            self.assertAlmostEqual(frame["along_bond_mv_per_cm"][0], frames[0]["along_bond_mv_per_cm"][0], delta=0.3)
        self.assertGreater(len(frames), 1)

    def test_a_molecule_is_made_whole_in_whichever_frame_it_is_split(self):
        for frames in ((self.inside, wrapped(self.on_corner)), (wrapped(self.on_corner), self.inside)):
            self.write("run.pdb", models(*frames))
            self.assert_frames_agree(VILLIN[0], "run.pdb")
            self.assert_frames_agree("run.pdb")
            self.assertIn("made whole", self.run_molvolt("average", "run.pdb", "--spacing", 3, "-o", "m.dx").stderr)

    def test_a_chain_in_another_image_is_brought_back(self):
        far = max(self.inside, key=lambda atom: atom.at[0]).at
        partner = [atom._replace(chain="B", at=(2 * far[0] + 2.5 - atom.at[0], *atom.at[1:])) for atom in self.inside]
        jumped = [atom.moved(-120, 0, 120) for atom in partner]
        self.write("run.pdb", models([*self.inside, "TER", *partner], [*self.inside, "TER", *jumped], side=120))
        self.assert_frames_agree("run.pdb")
        self.assertIn("brought together", self.run_molvolt("probe", "run.pdb", "--at", "atom 5").stderr)

    def test_a_crystals_cell_wraps_nothing(self):
        mate = [atom._replace(chain="B").moved(2 * SIDE + 20, 0, 0) for atom in self.inside]
        self.write("crystal.pdb", [box_line(SIDE, "P 21 21 21"), *self.inside, "TER", *mate])
        first = self.json_of("select", "crystal.pdb", "-s", "chain B and resid 1 and name N")["atoms"][0]
        self.assertAlmostEqual(first["x"], mate[0].at[0], 2)

    def test_a_wrapped_structure_has_the_energy_of_a_whole_one(self):
        whole = self.json_of("energy", *VILLIN)["energy"]["total"]
        self.write("split.pdb", [box_line(SIDE), *wrapped(self.on_corner)])
        self.assertAlmostEqual(self.json_of("energy", "split.pdb")["energy"]["total"], whole, delta=1)

    def test_an_impossible_bond_is_named(self):
        strayed = find(self.inside, 27, "HE2")
        self.write(
            "run.pdb", models(self.inside, [atom.moved(3, 0, 0) if atom == strayed else atom for atom in self.inside])
        )
        self.assertRegex(
            self.run_molvolt("probe", VILLIN[0], "run.pdb", "--at", "atom 5").stderr, "frame 2.*HE2 of HI. 27"
        )

    def test_a_stripped_topology_runs_in_implicit_water(self):
        pointers = self.unpacked(VILLIN[0]).split("%FLAG POINTERS", 1)
        lines = pointers[1].split("\n")
        lines[4] = lines[4][:56] + f"{1:8}" + lines[4][64:]  # IFBOX
        self.write("stripped.prmtop", pointers[0] + "%FLAG POINTERS" + "\n".join(lines))
        self.write("boxed.pdb", [box_line(SIDE), *self.inside])
        self.assertIn("density", self.json_of("md", "stripped.prmtop", "boxed.pdb", "--steps", 1))
        energy = self.json_of("energy", "stripped.prmtop", "boxed.pdb", "--solvent", "obc2")["energy"]
        self.assertAlmostEqual(energy["total"], self.json_of("energy", *VILLIN)["energy"]["total"], delta=1)

    def test_water_does_not_colour_a_surface_that_leaves_it_out(self):
        tip = max(self.inside, key=lambda atom: atom.at[0]).at
        self.write("wet.pdb", [*self.inside, "TER", *water(99, tip[0] + 2.8, *tip[1:])])
        wet, dry = (self.json_of("surface", "wet.pdb", "--keep", keep)["residues"] for keep in ("all", "polymer"))
        for ours, theirs in zip(wet, dry, strict=True):
            self.assertAlmostEqual(ours["mean"], theirs["mean"], delta=0.5)  # the two grids differ; water adds 10

    def test_a_probe_can_leave_out_its_bonded_neighbours(self):
        rows = self.json_of("select", *VILLIN, "-s", "all")["atoms"]
        at = find(self.on_corner, 10, "C").at
        for bonds, near in ((0, ()), (1, ("N",)), (2, ("N", "H", "CA"))):
            felt = [row for row in rows if row["resid"] != "10" and not (row["resid"] == "11" and row["name"] in near)]
            expected = sum(332.0637 * row["charge"] / math.dist(at, (row["x"], row["y"], row["z"])) for row in felt)
            report = self.json_of(
                "probe", *VILLIN, *IN_VACUUM, "--at", "resid 10 and name C", "--exclude-bonded", bonds
            )
            self.assertAlmostEqual(report["frames"][0]["potential"][0], expected, delta=0.02)


class OwnBoxes(PdbRunner):
    def test_a_file_with_a_box_of_water_runs_in_pme(self):
        self.write("box.pdb", [box_line(16), *heavy(waters(5))])
        run = self.json_of("md", "box.pdb", "--keep", "all", "--cutoff", 7, "--minimize", 20, "--steps", 5)
        self.assertAlmostEqual(run["density"], 125 * 18.016 / 0.602214 / 16**3, delta=0.001)

    def test_a_boxs_salt_is_left_out_with_its_water(self):
        ions = [
            Atom(name, name, 200 + n, (8.0, 4.0 * n, 15.5), name, record="HETATM")
            for n, name in enumerate(("MG", "NA", "NA", "CL"))
        ]
        self.write("box.pdb", [box_line(16), *waters(5), "TER", *ions])
        report = self.json_of("prepare", "box.pdb", "-o", "dry.pqr")
        self.assertEqual((report["atoms"], report["net_charge"]), (1, 2))
        self.assertEqual(sum(row["count"] for row in report["left_out"] if "salt" in row["reason"]), 3)
        self.write("crystal.pdb", [box_line(60), *waters(5), "TER", *ions])
        self.assertEqual(self.json_of("prepare", "crystal.pdb", "-o", "dry.pqr")["net_charge"], 3)

    def test_the_map_of_a_box_names_its_model(self):
        self.write("box.pdb", [box_line(16), *waters(5)])
        report = self.json_of("map", "box.pdb", "--keep", "all", "--sum", "box", "--model", "vacuum", "-o", "box.dx")
        self.assertEqual(report["model"], "vacuum")

    def test_solvent_is_picked_by_its_kind(self):
        magnesium = Atom("MG", "MG", 200, (8.0, 8.0, 15.5), "MG", record="HETATM")
        self.write("box.pdb", [box_line(16), *waters(5), "TER", magnesium])
        self.write("point.txt", "8 8 19.5\n")
        report = self.json_of(
            "probe", "box.pdb", "--keep", "all", "--sum", "solute", *IN_VACUUM, "--points", "point.txt"
        )
        self.assertAlmostEqual(report["frames"][0]["potential"][0], 332.0637 * 2 / 4, delta=0.01)


if __name__ == "__main__":
    unittest.main()
