"""Formats as other programs write and read them. The expected values are tleap's, or worked out here."""

import csv
import gzip
import json
import math
import re
import shutil
import struct
import unittest

from analysis_test import COULOMB, IN_VACUUM, dx_values
from commands_test import DATA, VILLIN
from pdb_support import PdbRunner, box_line, from_tleap, heavy
from wrapped_test import SIDE, wrapped

THERMAL_PER_KELVIN = 0.0019872043  # kcal/(mol K)


def places(rows):
    return [(row["x"], row["y"], row["z"]) for row in rows]


class Structures(PdbRunner):
    def atoms_of(self, *words):
        return self.json_of("select", *words, "-s", "all")["atoms"]

    def test_what_biotite_and_mdanalysis_wrote_has_the_atoms_of_its_pdb_file(self):
        self.write("capped.pdb", [atom for atom in from_tleap("peptides") if 28 <= atom.number <= 34])
        expected = self.atoms_of("capped.pdb")
        (self.folder / "packed.BCIF.gz").write_bytes(gzip.compress((DATA / "capped.bcif").read_bytes()))
        shutil.copy(DATA / "capped.crd", self.folder / "capped.cor")
        names = ("capped.bcif", "capped.crd", "capped_wide.crd", "capped.pdbqt")
        for words in (*([DATA / name, "--prepare"] for name in names), ["packed.BCIF.gz"], ["capped.cor"]):
            rows = self.atoms_of(*words)
            self.assertEqual([row["charge"] for row in rows], [row["charge"] for row in expected], words)
            self.assertLess(max(map(math.dist, places(rows), places(expected))), 2e-3, words)

    def test_a_docking_programs_charges_are_used_and_warned_of(self):
        lines = [line for line in (DATA / "capped.pdbqt").read_text().splitlines() if line.startswith("ATOM")]
        done = self.run_molvolt("select", DATA / "capped.pdbqt", "-s", "all", "--json")
        self.assertIn("a docking program's charges", done.stderr)
        for row, line in zip(json.loads(done.stdout)["atoms"], lines, strict=True):
            self.assertAlmostEqual(row["charge"], float(line.split()[-2]), 5)

    def test_an_assemblys_models_are_joined_on_request(self):
        chain = heavy(self.villin())
        items = ["MODEL 1", *chain, "ENDMDL", "MODEL 2", *(atom.moved(50, 0, 0) for atom in chain), "ENDMDL"]
        self.assertIn("--assembly joins", "".join(self.assert_prepares(items, 582, 2, name="in.pdb2")["notes"]))
        self.assert_prepares(items, 2 * 582, 4, "--assembly", name="in.pdb12")

    def test_a_product_of_operators_acts_from_the_right(self):
        self.run_molvolt("prepare", *VILLIN, "-o", "one.cif")
        tags = [f"matrix[{i}][{j}]" if j < 4 else f"vector[{i}]" for i in (1, 2, 3) for j in (1, 2, 3, 4)]
        segment = re.search(r"(?m)^ATOM +\S+ +\S+ +\S+ +\S+ +\S+ +(\S+)", self.read("one.cif"))[1]
        header = "_pdbx_struct_assembly.id 1\n_pdbx_struct_assembly.details 'a word of our own'\n"
        header += "_pdbx_struct_assembly_gen.assembly_id 1\n_pdbx_struct_assembly_gen.oper_expression (1-2)(P)\n"
        header += f"_pdbx_struct_assembly_gen.asym_id_list {segment}\nloop_\n"
        header += "".join(f"_pdbx_struct_oper_list.{tag}\n" for tag in ("id", *tags))
        header += "1 1 0 0 0 0 1 0 0 0 0 1 0\n2 -1 0 0 0 0 -1 0 0 0 0 1 0\nP 1 0 0 40 0 1 0 0 0 0 1 0\n"
        self.write("two.cif", self.read("one.cif") + header)
        x, y, z = places(self.atoms_of("one.cif"))[0]
        rows = self.atoms_of("two.cif", "--assembly", 1)
        self.assertEqual(len(rows), 2 * 582)
        self.assertLess(math.dist(places(rows)[0], (x + 40, y, z)), 1e-3)
        self.assertLess(math.dist(places(rows)[582], (-x - 40, -y, z)), 1e-3)

    def test_an_mmcif_files_cell_makes_it_whole(self):
        atoms = self.villin()
        tags = ("type_symbol", "label_atom_id", "label_comp_id", "label_seq_id", "Cartn_x", "Cartn_y", "Cartn_z")
        text = "data_a\n" + "".join(f"_cell.length_{axis} {SIDE}\n" for axis in "abc")
        text += "".join(f"_cell.angle_{name} 90\n" for name in ("alpha", "beta", "gamma"))
        text += "loop_\n" + "".join(f"_atom_site.{tag}\n" for tag in tags)
        text += "".join(
            f"{a.element} {a.name} {a.residue} {a.number} {' '.join(map(str, a.at))}\n" for a in wrapped(atoms)
        )
        self.write("split.cif", text)
        whole = self.json_of("energy", *VILLIN)["energy"]["total"]
        self.assertAlmostEqual(self.json_of("energy", "split.cif")["energy"]["total"], whole, delta=1)

    def test_a_gzipped_files_frames_are_those_of_the_plain_one(self):
        atoms = self.villin()
        frames = [[atom.moved(0.1 * n, 0, 0) for atom in atoms] for n in range(6)]
        self.write("run.pdb", [box_line(200), *(item for frame in frames for item in ("MODEL", *frame, "ENDMDL"))])
        (self.folder / "run.pdb.gz").write_bytes(gzip.compress(self.read("run.pdb").encode()))
        for name in ("run.pdb", "run.pdb.gz"):
            self.run_molvolt(
                "average", name, "--align", "none", "--spacing", 4, "--devices", "cpu,cpu", "-o", f"{name}.dx"
            )
        self.assertEqual(dx_values(self.folder / "run.pdb.dx"), dx_values(self.folder / "run.pdb.gz.dx"))

    def test_a_pqr_file_has_one_letter_for_a_chain_and_names_in_their_columns(self):
        first = heavy(self.villin())
        second = [atom._replace(chain="1", number=atom.number - 80).moved(50, 0, 0) for atom in first]
        self.prepare([*first, "TER", *second])
        self.assertIn("chain 1 is written as B", self.read("out.pqr"))
        for line in (line for line in self.read("out.pqr").splitlines() if line.startswith("ATOM")):
            fields = line.split()
            self.assertEqual(len(fields), 11)
            self.assertEqual([line[12:16].strip(), line[17:20], line[21], line[22:26].strip()], fields[2:6])
            self.assertIn(fields[4], "AB")
        table = self.run_molvolt("select", "in.pdb", "-s", "chain 1 and name CA").stdout
        self.assertEqual(next(csv.DictReader(table.splitlines()))["resid"], "-79")

    def test_a_file_of_meshes_says_what_it_lacks(self):
        done = self.run_molvolt("render", *VILLIN, "--show", "surface,atoms", "--spacing", 2, "-o", "s.glb")
        self.assertIn("left out: atoms", done.stderr)


class Maps(PdbRunner):
    def write_mrc(self, mode, code, order, values):
        header = bytearray(1024)
        struct.pack_into(f"{order}10i6f3i", header, 0, 2, 2, 2, mode, 3, 0, 0, 2, 2, 2, 4, 4, 4, 90, 90, 90, 1, 2, 3)
        header[208:214] = b"MAP " + (b"DD" if order == "<" else b"\x11\x11")
        (self.folder / "in.mrc").write_bytes(header + struct.pack(f"{order}8{code}", *values))

    def test_mrc_in_every_common_mode_and_either_byte_order(self):
        self.write("corners.txt", "6 0 0\n8 0 0\n6 2 0\n8 2 2\n")
        for mode, code, first in ((0, "b", -100), (1, "h", -3000), (2, "f", 0.25), (6, "H", 50000), (12, "e", -1.5)):
            for order in "<>":
                self.write_mrc(mode, code, order, [first + n for n in range(8)])
                read = self.json_of("probe", "in.mrc", "--points", "corners.txt")["frames"][0]["potential"]
                for value, n in zip(read, (0, 1, 2, 7), strict=True):
                    self.assertAlmostEqual(value / (first + n), 1, 5, (mode, order))

    def test_a_foreign_map_in_kt_is_at_the_given_temperature(self):
        self.write_mrc(2, "f", "<", [3] * 8)
        self.write("point.txt", "7 1 1\n")
        words = ("probe", "in.mrc", "--points", "point.txt", "--map-temperature", 350)
        self.assertAlmostEqual(self.json_of(*words)["frames"][0]["potential"][0], 3, 4)
        in_kcal = self.json_of(*words, "--units", "kcal/mol/e")["frames"][0]["potential"][0]
        self.assertAlmostEqual(in_kcal, 3 * 350 * THERMAL_PER_KELVIN, 4)

    def test_start_indices_alone_place_a_ccp4_map(self):
        self.run_molvolt("map", "pair.pqr", *IN_VACUUM, "--spacing", 0.7, "-o", "m.ccp4")
        data = (self.folder / "m.ccp4").read_bytes()
        corner = [0.7 * start for start in struct.unpack_from("<3i", data, 16)]
        expected = COULOMB * (1 / math.dist(corner, (1, 2, 3)) - 0.5 / math.dist(corner, (4, 2, 3)))
        self.assertAlmostEqual(struct.unpack_from("<f", data, 1024)[0] / expected, 1, delta=1e-3)
        self.assertEqual(struct.unpack_from("<3f", data, 196), (0, 0, 0))
        fixed = self.run_molvolt(
            "map", "pair.pqr", "--origin", 0.25, 0, 0, "--shape", 4, 4, 4, "--spacing", 1, "-o", "m.map"
        )
        self.assertIn("0.25 Å off", fixed.stderr)


class Points(PdbRunner):
    def potentials(self, name):
        return self.json_of("probe", "pair.pqr", *IN_VACUUM, "--points", name)["frames"][0]["potential"]

    def test_tables_as_programs_save_them(self):
        expected = self.potentials(self.write("plain.txt", "10 -5 2.5\n0 20 30\n"))
        for text in (
            ",x,y,z\n0,10,-5,2.5\n1,0,20,30\n",  # pandas
            '"x" "y" "z"\n"1" 10 -5 2.5\n"2" 0 20 30\n',  # R
            "# x y z\n1.0e+01 -5.0e+00 2.5e+00\n0 2e1 3e1\n",  # NumPy
            'site,z,note,y,x\n"His 57, ring",2.5,,-5,10\n"#2",30,a b,20,0\n',
            "Name;X (nm);Y (nm);Z (nm)\r\na;1;−0,5;0,25\r\nb;0;2;3\r\n",
            "pos_z,pos_y,pos_x\n2.5,-5,10\n30,20,0\n",
            "id,z_coord,y_coord,x_coord\n7,2.5,-5,10\n8,30,20,0\n",
            '"x"\t"y"\t"z"\n"1"\t10\t-5\t2.5\n"2"\t0\t20\t30\n',
            "x\ty\tz\npm\tpm\tpm\n1000\t-500\t250\n0\t2000\t3000\n",
        ):
            for value, right in zip(self.potentials(self.write("points.csv", text)), expected, strict=True):
                self.assertAlmostEqual(value, right, 4, text)

    def test_what_is_ambiguous_is_refused_by_its_cause(self):
        for text, cause in (
            ("x,y,z,x\n1,2,3,4\n", "twice"),
            ("x (ft),y (ft),z (ft)\n1,2,3\n", "unit"),
            ("name,x,y,z\n#1,1,2,3\nb,4,5,6\n", "starts with #"),
            ("name,x,y,z\na,1,2,3\nTotal,1,2,3\n", "totals"),
            ("Sites in nm\n1 2 3\n", "nm"),
            ("x,y,z\n1,,3\n", "y is"),
        ):
            self.assertIn(
                cause, self.run_molvolt("probe", "pair.pqr", "--points", self.write("p.csv", text), status=1).stderr
            )

    def test_our_own_tables_read_back(self):
        expected = self.potentials(self.write("plain.txt", "10 -5 2.5\n0 20 30\n"))
        self.run_molvolt("probe", "pair.pqr", "--points", "plain.txt", "-o", "probed.csv")
        self.assertEqual(self.potentials("probed.csv"), expected)
        self.write("atoms.csv", self.run_molvolt("select", *VILLIN, "-s", "name CA").stdout)
        rows = self.json_of("select", *VILLIN, "-s", "name CA")["atoms"]
        self.write("atoms.txt", "".join(f"{x} {y} {z}\n" for x, y, z in places(rows)))
        for ours, right in zip(self.potentials("atoms.csv"), self.potentials("atoms.txt"), strict=True):
            self.assertAlmostEqual(ours, right, delta=0.05)


if __name__ == "__main__":
    unittest.main()
