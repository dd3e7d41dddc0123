"""Prepares files whose order, names or numbers mislead. The right atoms and charges are tleap's."""

import json
import math
import unittest

from pdb_support import Atom, PdbRunner, beyond, find, from_tleap, heavy

VILLIN_ATOMS, VILLIN_CHARGE = 582, 2


def ion(name, residue, element, x, number=100):
    return Atom(name, residue, number, (x, 40.0, 40.0), element, record="HETATM")


def cysteine_peptide():
    """ASN ASP CYS CYS GLU GLN, which has a charge of -2."""
    names = {"CYM": "CYS", "GLH": "GLU"}
    atoms = [atom for atom in heavy(from_tleap("peptides")) if 5 <= atom.number <= 10]
    return [atom._replace(residue=names.get(atom.residue, atom.residue)) for atom in atoms]


def metal_on(atoms, number, element, distance):
    at = beyond(find(atoms, number, "SG"), find(atoms, number, "CB"), distance)
    return Atom(element, element, 100, at, element, record="HETATM")


class Chains(PdbRunner):
    def setUp(self):
        super().setUp()
        self.atoms = heavy(self.villin())

    def assert_villin(self, items, *flags, **more):
        report = self.assert_prepares(items, VILLIN_ATOMS, VILLIN_CHARGE, *flags, **more)
        self.assertEqual(report["heavy_atoms_added"], 0)

    def test_residues_in_any_order_make_one_chain(self):
        self.assert_villin(self.atoms)
        in_order = self.written_charges()
        self.assert_villin(sorted(self.atoms, key=lambda atom: atom.number * 11 % 35))
        self.assertEqual(list(self.written_charges().items()), list(in_order.items()))

    def test_a_selenomethionine_after_the_chains_end_takes_its_place(self):
        modified = [
            atom._replace(
                residue="MSE", record="HETATM", **({"name": "SE", "element": "SE"} if atom.name == "SD" else {})
            )
            for atom in self.atoms
            if atom.residue == "MET"
        ]
        self.assert_villin([*(atom for atom in self.atoms if atom.residue != "MET"), "TER", *modified])

    def test_a_residue_between_two_with_no_template_keeps_its_charge(self):
        unknown = {"residue": "ABA", "record": "HETATM"}
        report = self.prepare([atom._replace(**unknown) if atom.number in (6, 8) else atom for atom in self.atoms])
        self.assertAlmostEqual(report["net_charge"], VILLIN_CHARGE, 3)  # Lys7 lies between Phe6 and Ala8

    def test_free_amino_acids_under_one_letter_are_no_chain(self):
        last = [atom for atom in self.atoms if atom.number == self.atoms[-1].number]  # a phenylalanine with its OXT
        free = [atom.moved(0, 0, 20 * n)._replace(number=100 * n) for n in (2, 3, 4) for atom in last]
        self.assert_prepares([*self.atoms, "TER", *free], VILLIN_ATOMS + 3 * 23, VILLIN_CHARGE)
        self.assertEqual(len(self.json_of("select", "in.pdb", "-s", "ligand")["atoms"]), 3 * 23)

    def test_two_residues_may_have_one_name_and_number(self):
        self.assert_villin([atom._replace(number=29) if atom.number == 30 else atom for atom in self.atoms])

    def test_two_molecules_may_have_one_letter(self):
        chain = [atom for atom in self.atoms if atom.name != "OXT"]
        self.assert_prepares(chain + [atom.moved(50, 0, 0) for atom in chain], 2 * VILLIN_ATOMS, 2 * VILLIN_CHARGE)

    def test_a_chain_may_have_two_letters(self):
        self.assert_villin([atom._replace(chain="AB") for atom in self.atoms])
        self.assertEqual(self.json_of("select", "in.pdb", "-s", "atom 1")["atoms"][0]["chain"], "AB")

    def test_a_side_chain_that_is_parked_on_one_point_is_rebuilt(self):
        def is_parked(atom):
            return atom.number == 7 and atom.name in ("CG", "CD", "CE", "NZ")

        for point in ((300.0, 0.0, 0.0), find(self.atoms, 7, "CA").at):
            parked = [atom._replace(at=point) if is_parked(atom) else atom for atom in self.atoms]
            self.assertEqual(self.assert_prepares(parked, VILLIN_ATOMS, VILLIN_CHARGE)["heavy_atoms_added"], 4)

    def test_patches_are_no_residues(self):
        def is_of_patch(atom):
            return (atom.number, atom.name) in ((1, "N"), (1, "CA"), (35, "C"), (35, "O"), (35, "OXT"))

        self.assert_villin([atom._replace(residue="TER") if is_of_patch(atom) else atom for atom in self.atoms])

    def test_caps_may_lie_in_their_residues_or_have_no_chain(self):
        capped = [atom for atom in from_tleap("peptides") if 28 <= atom.number <= 34]
        hosts = {28: 29, 34: 33}
        inside = [
            atom._replace(residue="CYX", number=hosts[atom.number]) if atom.number in hosts else atom
            for atom in heavy(capped)
        ]
        unnamed = [atom._replace(chain="") if atom.number in hosts else atom for atom in heavy(capped)]
        for atoms in (inside, unnamed):
            self.assertEqual(self.assert_prepares(atoms, len(capped), 0)["heavy_atoms_added"], 0)

    def test_dna_is_told_from_rna_strand_by_strand(self):
        rna, dna = ([atom for atom in from_tleap(name) if atom.number <= 6] for name in ("rna", "dna"))
        first = [atom._replace(residue=atom.residue[0], chain="") for atom in heavy(rna)]
        second = [atom._replace(residue=atom.residue[1], chain="").moved(40, 0, 0) for atom in heavy(dna)]
        self.assertEqual(self.assert_prepares([*first, "TER", *second], len(rna + dna), -10)["heavy_atoms_added"], 0)

    def test_strands_that_are_numbered_through_are_parted(self):
        strand = [atom for atom in from_tleap("dna") if atom.number <= 6]
        first = [atom._replace(residue=atom.residue[:2]) for atom in heavy(strand)]
        second = [atom._replace(number=atom.number + 6).moved(40, 0, 0) for atom in first]
        self.assert_prepares(first + second, 2 * len(strand), -10)

    def test_a_gap_that_may_be_an_end_is_warned_of_and_the_reverse(self):
        chain = [atom for atom in self.atoms if atom.name != "OXT"]
        through = chain + [atom._replace(number=atom.number + 35).moved(50, 0, 0) for atom in chain]
        self.assertIn("start of a gap", "".join(self.prepare(through)["notes"]))
        swapped = [atom for atom in self.atoms if atom.number > 20] + [atom for atom in self.atoms if atom.number < 15]
        self.assertIn("end of a chain", "".join(self.prepare(swapped)["notes"]))

    def test_ions_go_by_their_names(self):
        numbered = [ion(name, f"LIG{n}", name, 10.0 * n, n + 100) for n, name in enumerate(("ZN", "CA", "MG"), 1)]
        self.assert_prepares(self.atoms + numbered, VILLIN_ATOMS + 3, VILLIN_CHARGE + 6)
        halved = [ion("NA", "NA", "N", 0), ion("CL", "CL", "C", 9, 101), ion("CL", "CL", "C", 18, 102)]
        self.assert_prepares(self.atoms + halved, VILLIN_ATOMS + 3, VILLIN_CHARGE - 1)
        self.assert_prepares([*self.atoms, ion("FE", "FE2", "FE", 0)], VILLIN_ATOMS + 1, VILLIN_CHARGE + 2)
        self.assert_prepares([*self.atoms, ion("Cu+", "Cu+", "CU", 0)], VILLIN_ATOMS + 1, VILLIN_CHARGE + 1)

    def test_a_membranes_markers_are_no_atoms(self):
        planes = [
            Atom(name, "DUM", 200 + n, (3.0 * n, 0, z), "", record="HETATM")
            for n, (name, z) in enumerate((("N", -12), ("O", 12)))
        ]
        self.assertEqual(self.assert_prepares(self.atoms + planes, VILLIN_ATOMS, VILLIN_CHARGE)["left_out"], [])
        self.assertEqual(self.json_of("info", "in.pdb")["atoms"], len(self.atoms))
        self.run_molvolt("prepare", "in.pdb", "-o", "out.cif")
        for name in ("in.pdb", "out.pqr", "out.cif"):
            self.assertRegex(self.json_of("methods", name, "--model", "pb")["methods"], "membrane.* 24 Å")

    def test_b_factors_and_occupancies_are_kept(self):
        self.write("in.pdb", [atom._replace(factor=atom.number + 0.25, occupancy=0.5) for atom in self.atoms])
        self.run_molvolt("prepare", "in.pdb", "-o", "out.cif")
        self.run_molvolt("prepare", "out.cif", "-o", "out.pdb")
        lines = [line for line in self.read("out.pdb").splitlines() if line.startswith("ATOM")]
        self.assertEqual(len(lines), VILLIN_ATOMS)
        for line in lines:
            self.assertEqual((float(line[54:60]), float(line[60:66])), (0.5, int(line[22:26]) + 0.25))


class States(PdbRunner):
    def renamed(self, numbers, hydrogen):
        """tleap's residues under their standard names, with all hydrogens called alike."""
        standard = {"ASH": "ASP", "GLH": "GLU", "HID": "HIS", "HIE": "HIS", "HIP": "HIS", "LYN": "LYS"}
        return [
            atom._replace(
                residue=standard.get(atom.residue, atom.residue),
                **({"name": hydrogen, "element": hydrogen[0]} if atom.element == "H" else {}),
            )
            for atom in from_tleap("peptides")
            if atom.number in numbers
        ]

    def test_hydrogens_count_by_where_they_lie(self):
        for hydrogen in ("H", "D", "H01"):
            notes = "\n".join(self.prepare(self.renamed(range(1, 28), hydrogen))["notes"])
            for state in ("ASH", "GLH", "HIP", "LYN"):
                self.assertIn(f"those of {state}", notes, hydrogen)
            atoms = self.written_charges()
            self.assertEqual([(number, "HD1") in atoms for number in ("13", "14")], [True, False], hydrogen)

    def test_a_neutral_end_is_warned_of(self):
        atoms = self.villin()
        acid = Atom("HXT", "PHE", 35, beyond(find(atoms, 35, "OXT"), find(atoms, 35, "C"), 0.96), "H")
        self.assertRegex("\n".join(self.prepare([*atoms, acid])["notes"]), "PHE A:35.*neutral")
        self.assertIn("molvolt warned: PHE A:35", self.json_of("methods", "in.pdb")["methods"])

    def test_a_cysteine_on_a_metal_is_a_thiolate(self):
        atoms = cysteine_peptide()
        self.assertAlmostEqual(self.prepare([*atoms, metal_on(atoms, 7, "NA", 2.7)])["net_charge"], -1, 3)
        zinc = [*atoms, metal_on(atoms, 7, "ZN", 2.3)]
        self.assertAlmostEqual(self.prepare(zinc, "--protonation", "7=CYS")["net_charge"], 0, 3)
        self.assertAlmostEqual(self.prepare(zinc)["net_charge"], -1, 3)
        self.assertIn("thiolates", self.json_of("methods", "in.pdb")["methods"])

    def test_a_long_disulfide_is_made_where_it_is_declared(self):
        first = cysteine_peptide()
        middle = beyond(find(first, 7, "SG"), find(first, 7, "CB"), 1.4)
        second = [
            atom._replace(chain="B", at=tuple(2 * m - a for m, a in zip(middle, atom.at, strict=True)))
            for atom in first
        ]
        self.assertAlmostEqual(math.dist(find(first, 7, "SG").at, find(second, 7, "SG").at), 2.8)
        serial = first.index(find(first, 7, "SG")) + 1
        self.assertEqual(self.prepare(first + second)["disulfides"], 0)
        self.assertEqual(self.prepare(["SSBOND   1 CYS A    7    CYS B    7", *first, *second])["disulfides"], 1)
        self.assertEqual(self.prepare([*first, *second, f"CONECT{serial:5}{serial + len(first):5}"])["disulfides"], 1)

        self.run_molvolt("prepare", self.write("apart.pdb", first + second), "-o", "apart.cif")
        ends = "".join(
            f"_struct_conn.ptnr{n}_label_{key} {value}\n"
            for n, chain in ((1, "A"), (2, "B"))
            for key, value in (("asym_id", chain), ("seq_id", 3), ("atom_id", "SG"))
        )
        declared = self.read("apart.cif") + "_struct_conn.conn_type_id disulf\n" + ends
        self.assertEqual(self.prepare(declared, name="in.cif")["disulfides"], 1)


class FirstRelease(PdbRunner):
    """It left a cysteine on zinc neutral, and what it stored must keep those atoms."""

    def setUp(self):
        super().setUp()
        atoms = cysteine_peptide()
        self.write("zinc.pdb", [*atoms, metal_on(atoms, 7, "ZN", 2.3)])
        self.old_atoms = self.json_of("prepare", "zinc.pdb", "--protonation", "7=CYS", "-o", "old.pqr")["atoms"]

    def test_a_scene_keeps_the_rules_that_it_was_saved_by(self):
        self.run_molvolt("render", "zinc.pdb", "-o", "new.molvolt")
        scene = json.loads(self.read("new.molvolt"))
        self.assertEqual((scene["version"], scene["input"].pop("rules")), (2, 2))
        self.assertEqual(len(self.json_of("select", "new.molvolt", "-s", "all")["atoms"]), self.old_atoms - 1)

        self.write("old.molvolt", json.dumps(scene | {"version": 1, "atoms": self.old_atoms}))
        done = self.run_molvolt("select", "old.molvolt", "-s", "all", "--json")
        self.assertEqual(len(json.loads(done.stdout)["atoms"]), self.old_atoms)
        self.assertIn("binds a metal, but is left neutral", done.stderr)

        run = ("--checkpoint", "run.checkpoint", "--steps")
        self.run_molvolt("md", "old.molvolt", *run, 10)
        self.assertIn("read as it was then", self.run_molvolt("md", "zinc.pdb", "--resume", *run, 12).stderr)


if __name__ == "__main__":
    unittest.main()
