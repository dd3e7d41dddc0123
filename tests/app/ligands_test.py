"""Ligands and modified residues. The references are OpenFF's toolkit, OpenMM, tleap and textbook chemistry."""

import gzip
import json
import math
import unittest

from commands_test import DATA, long
from pdb_support import Atom, PdbRunner, atoms_in, beyond, find, from_tleap, heavy

REFERENCES = json.loads(gzip.decompress((DATA / "ligands_openff.json.gz").read_bytes()))
LIGANDS = REFERENCES["ligands"]
PEPTIDE = atoms_in(REFERENCES["peptide"])  # ACE LYS ASP TYR NME


def rms(values):
    values = list(values)
    return math.sqrt(sum(value * value for value in values) / len(values))


def mol2_rows(name):
    return [line.split() for line in LIGANDS[name]["mol2"].split("@<TRIPOS>")[2].splitlines()[1:]]


def as_docked(name, residue="UNL"):
    """With no hydrogens, and each atom named by its element alone."""
    rows = (row for row in mol2_rows(name) if row[5] != "H")
    return [Atom(r[5].upper(), residue, 9, tuple(map(float, r[2:5])), r[5].upper(), record="HETATM") for r in rows]


class LigandRunner(PdbRunner):
    def group(self, *words):
        return self.json_of("prepare", *words, "-o", "out.pqr")["groups"][0]

    def of_smiles(self, smiles, *flags):
        return self.group(self.write("in.smi", smiles + " a name\n"), *flags)

    def assert_sound_after_dynamics(self, name):
        self.run_molvolt("md", name, "--steps", 200, "-o", "end.pdb")
        before, after = (self.json_of("prepare", file, "-o", "out.pqr") for file in (name, "end.pdb"))
        self.assertEqual((after["atoms"], after["hydrogens_added"]), (before["atoms"], 0))
        self.assertEqual(after["groups"][-1]["smiles"], before["groups"][-1]["smiles"])


class AgainstTleap(LigandRunner):
    """Molecules that tleap built from Amber's further sets."""

    MOLECULES = json.loads(gzip.decompress((DATA / "amber_sets.json.gz").read_bytes()))

    def in_files_order(self, name, values=None):
        text = self.MOLECULES[name]["pdb"]
        rows = self.json_of("select", self.write("in.pdb", text), "-s", "all")["atoms"]
        self.assertEqual(len(rows), len(atoms_in(text)), name)
        at = {tuple(round(row[axis], 3) for axis in "xyz"): n for n, row in enumerate(rows)}
        return [(values or rows)[at[atom.at]] for atom in atoms_in(text)]

    def test_the_charges_are_ambers(self):
        for name, molecule in self.MOLECULES.items():
            pairs = zip(self.in_files_order(name), molecule["charges"], strict=True)
            self.assertLess(max(abs(row["charge"] - theirs) for row, theirs in pairs), 1e-3, name)

    def test_the_forces_are_openmms(self):
        for name, molecule in self.MOLECULES.items():
            if name == "modified RNA":  # which takes only its charges from the set
                continue
            found = self.json_of("energy", self.write("in.pdb", molecule["pdb"]), "--solvent", "vacuum")["forces"]
            errors = [
                math.dist(*pair) for pair in zip(self.in_files_order(name, found), molecule["forces"], strict=True)
            ]
            self.assertLess(rms(errors) / rms(math.hypot(*force) for force in molecule["forces"]), 1e-4, name)

    def test_a_sugar_that_glycam_lacks_leaves_the_glycans_charge_whole(self):
        atoms = heavy(atoms_in(self.MOLECULES["glycopeptide"]["pdb"]))
        last = max(n for n, atom in enumerate(atoms) if atom.element == "O")
        atoms = [atom._replace(residue="LIG") if atom.number == 5 else atom for atom in atoms]
        atoms[last] = atoms[last]._replace(name="F1", element="F")
        report = self.prepare(atoms)
        self.assertAlmostEqual(report["net_charge"], 0, places=4)
        self.assertEqual([group["charges_from"][:6] for group in report["groups"]][-2:], ["GLYCAM", "AshGC"])


class AgainstOpenFf(LigandRunner):
    def test_the_network_gives_openffs_charges(self):
        for name, ligand in LIGANDS.items():
            rows = self.json_of("select", self.write("in.sdf", ligand["sdf"]), "-s", "all")["atoms"]
            errors = [row["charge"] - float(theirs[-1]) for row, theirs in zip(rows, mol2_rows(name), strict=True)]
            self.assertLess(rms(errors), 0.005, name)  # the weights are rounded to a byte

    def test_a_complex_has_openmms_forces(self):
        self.write("peptide.pdb", REFERENCES["peptide"])
        for name, ligand in LIGANDS.items():
            words = ("peptide.pdb", "--ligand", self.write("in.mol2", ligand["mol2"]), "--solvent", "vacuum")
            forces = self.json_of("energy", *words)["forces"]
            errors = [math.dist(*pair) for pair in zip(forces, ligand["forces"], strict=True)]
            self.assertLess(rms(errors) / rms(math.hypot(*force) for force in ligand["forces"]), 1e-4, name)

    def test_a_shape_alone_gives_the_molecule(self):
        for name, ligand in LIGANDS.items():
            stated = self.group(self.write("in.sdf", ligand["sdf"]), "--protonation", "UNL=PH7")
            guessed = self.group(self.write("in.pdb", as_docked(name)))
            self.assertEqual(guessed["charge"], stated["charge"], name)
            self.assertEqual(
                len(self.written_charges()),
                len(self.json_of("select", "in.sdf", "--protonation", "UNL=PH7", "-s", "all")["atoms"]),
                name,
            )
            self.assertEqual((guessed["bonds_from"], len(guessed["guesses"])), ("its shape", 1))


class Protonation(LigandRunner):
    def test_charges_at_ph_7(self):
        for smiles, charge in (
            ("OC(=O)CC(O)(CC(O)=O)C(O)=O", -3),  # citric acid
            ("OP(O)(O)=O", -2),
            ("COP(O)(=O)OC", -1),
            ("NCCCCN", 2),
            ("C1CNCCN1", 1),
            ("Nc1ccccc1", 0),
            ("c1ccncc1", 0),
            ("c1c[nH]cn1", 0),
            ("CN(C)c1ccncc1", 1),
            ("NC(=N)c1ccccc1", 1),
            ("CN(C)C(=N)NC(N)=N", 1),  # metformin
            ("CNC(NC)=NC#N", 0),
            ("Cc1nn[nH]n1", -1),
            ("CC(=O)NS(C)(=O)=O", -1),
            ("NS(=O)(=O)c1ccccc1", 0),
            ("Oc1ccccc1", 0),
            ("OC[C@H](O)[C@H]1OC(=O)C(O)=C1O", -1),  # ascorbic acid
            ("NCC(F)(F)F", 0),
            ("O[N+](=O)[O-]", -1),
        ):
            self.assertEqual(self.of_smiles(smiles)["charge"], charge, smiles)
            self.assertAlmostEqual(sum(self.written_charges().values()), charge, 4)

    def test_a_hydroxypyridine_is_a_pyridone(self):
        self.assertEqual(self.of_smiles("Oc1ccccn1")["smiles"], "O=c1cccc[nH]1")

    def test_the_user_sets_an_atoms_charge_or_keeps_what_was_typed(self):
        self.assertEqual(self.of_smiles("NCC(O)=O", "--protonation", "UNL/N1=0")["charge"], -1)
        self.assertEqual(self.of_smiles("CC(O)=O", "--protonation", "unl=file")["charge"], 0)
        for request, cause, status in (
            ("UNL/C1=+1", "cannot have", 2),
            ("UNL/N9=0", "no heavy atom", 2),
            ("ATP=PH7", "no ligand", 1),
        ):
            self.assertIn(
                cause, self.run_molvolt("select", "in.smi", "-s", "all", "--protonation", request, status=status).stderr
            )

    def test_a_files_hydrogens_are_kept_with_a_warning(self):
        self.of_smiles("CC(O)=O", "--protonation", "UNL=FILE")
        self.run_molvolt("prepare", "in.smi", "--protonation", "UNL=FILE", "-o", "acid.pdb")
        report = self.json_of("prepare", "acid.pdb", "-o", "out.pqr")
        self.assertEqual(report["net_charge"], 0)
        self.assertIn("at pH 7 it would have -1", report["notes"][0])

    def test_a_thiol_on_zinc_is_a_thiolate(self):
        self.run_molvolt("prepare", self.write("in.smi", "SCCO"), "-o", "thiol.pdb")
        thiol = heavy(atoms_in(self.read("thiol.pdb")))
        zinc = Atom("ZN", "ZN", 2, beyond(find(thiol, 1, "S1"), find(thiol, 1, "C1"), 2.3), "ZN", record="HETATM")
        self.assertEqual(self.prepare([*(atom._replace(record="HETATM") for atom in thiol), zinc])["net_charge"], 1)


class Sources(LigandRunner):
    def named(self, smiles, residue):
        self.run_molvolt("prepare", self.write("in.smi", smiles), "-o", "made.pdb")
        return [atom._replace(residue=residue, record="HETATM") for atom in heavy(atoms_in(self.read("made.pdb")))]

    def test_the_dictionary_serves_only_atoms_that_bear_it_out(self):
        self.assertEqual(
            self.prepare(self.named("NC(=N)c1ccccc1", "BEN"))["groups"][0]["bonds_from"], "the wwPDB's dictionary"
        )
        other = self.prepare(self.named("CCCC(O)=O", "BEN"))["groups"][0]
        self.assertEqual((other["bonds_from"], other["smiles"]), ("its shape", "CCCC(=O)[O-]"))

    def test_a_known_components_missing_atoms_are_built(self):
        report = self.prepare([atom for atom in self.named("OCC(O)CO", "GOL") if atom.name != "O3"])
        self.assertEqual((report["atoms"], report["heavy_atoms_added"]), (14, 1))

    def test_a_smiles_or_an_mmcif_table_overrules_the_shape(self):
        self.write("in.pdb", self.named("CCO", "LIG"))
        self.assertEqual(self.group("in.pdb", "--ligand", "LIG=CC=O")["smiles"], "CC=O")
        self.assertIn(
            "no residue named LIG",
            self.run_molvolt("select", "in.pdb", "--ligand", "LIG=CCN", "-s", "all", status=1).stderr,
        )
        self.run_molvolt("render", "in.pdb", "--ligand", "LIG=CC=O", "-o", "s.molvolt")
        self.assertEqual(len(self.json_of("select", "s.molvolt", "-s", "all")["atoms"]), 7)

        self.run_molvolt("prepare", "in.pdb", "-o", "in.cif")
        rows = [
            line for line in self.read("in.cif").splitlines() if not line.startswith("HETATM") or line.split()[2] != "H"
        ]
        table = ["loop_", *(f"_chem_comp_bond.{tag}" for tag in ("comp_id", "atom_id_1", "atom_id_2", "value_order"))]
        self.write("in.cif", "\n".join([*rows, *table, "LIG C1 C2 sing", "LIG C2 O1 doub", ""]))
        self.assertEqual(self.group("in.cif")["smiles"], "CC=O")

    def test_an_sdf_files_own_charges_win(self):
        ligand = LIGANDS["efavirenz"]
        charges = [0.25, -0.25] + [0] * (len(mol2_rows("efavirenz")) - 2)
        field = "> <atom.dprop.PartialCharge>  (1)\n{}\n\n$$$$\n"
        self.write("in.sdf", ligand["sdf"] + field.format(" ".join(map(str, charges))))
        self.write("peptide.pdb", REFERENCES["peptide"])
        for words in (["in.sdf"], ["peptide.pdb", "--ligand", "in.sdf"]):
            rows = self.json_of("select", *words, "-s", "resname UNL")["atoms"]
            self.assertEqual(sorted(row["charge"] for row in rows), sorted(charges))
        self.write("in.sdf", ligand["sdf"] + field.format("0.25 -0.25"))
        self.assertIn(
            "2 partial charges for 30 atoms", self.run_molvolt("select", "in.sdf", "-s", "all", status=1).stderr
        )

    def test_ethylene_gets_its_hydrogens_in_one_plane(self):
        carbons = [Atom(f"C{n}", "LIG", 1, (1.33 * n, 0, 0), "C", record="HETATM") for n in (1, 2)]
        self.run_molvolt("prepare", self.write("in.pdb", carbons), "--ligand", "LIG=C=C", "-o", "out.pdb")
        across = [atom.at[1:] for atom in atoms_in(self.read("out.pdb")) if atom.element == "H"]
        self.assertEqual(len(across), 4)
        for y, z in across:  # seen along the bond, all lie on one line
            self.assertAlmostEqual(math.hypot(y, z), 0.93, delta=0.05)
            self.assertAlmostEqual(y * across[0][1] - z * across[0][0], 0, delta=0.01)

    def test_a_ligand_may_have_a_name_of_water(self):
        as_usual = self.prepare(as_docked("penicillin G"))
        for name in ("SOL", "OPC"):
            self.assert_prepares(as_docked("penicillin G", name), as_usual["atoms"], -1)

    def test_a_typed_smiles_opens_alone_and_in_a_scene(self):
        typed = "smiles:C/C=C/C(=O)O"
        self.assertEqual(self.group(typed)["smiles"], "C/C=C/C(=O)[O-]")
        self.run_molvolt("render", typed, "-o", "acid.molvolt")
        self.assertEqual(len(self.json_of("select", "acid.molvolt", "-s", "all")["atoms"]), 11)

    def test_what_has_no_charge_is_not_enclosed(self):
        unknown = PEPTIDE[0]._replace(name="U", residue="UNX", number=99, element="X", record="HETATM").moved(30, 0, 0)
        alone = self.json_of("surface", self.write("alone.pdb", PEPTIDE))["area"]
        self.write("in.pdb", [*PEPTIDE, unknown])
        self.assertAlmostEqual(self.json_of("surface", "in.pdb")["area"], alone, delta=0.5)
        self.assertGreater(self.json_of("surface", "in.pdb", "--ligand-charges", "none")["area"], alone + 10)

    @long
    def test_a_complex_runs_in_real_water(self):
        words = (self.write("in.pdb", [*PEPTIDE, *as_docked("penicillin G")]), "--solvate", "--water-padding", 9)
        self.run_molvolt("md", *words, "--steps", 20, "-o", "end.pdb")
        group = self.json_of("prepare", "end.pdb", "-o", "out.pqr")["groups"][0]
        self.assertEqual(group["smiles"], self.group("in.pdb")["smiles"])

    def test_poses_are_frames(self):
        record = LIGANDS["arginine"]["sdf"]
        lines = record.splitlines()
        moved = [
            line[:20] + f"{float(line[20:30]) + 1:10.4f}" + line[30:] if len(line) > 60 else line for line in lines
        ]
        self.write("poses.sdf", f"{record}> <score>\n-7.5\n\n$$$$\n" + "\n".join(moved) + "\n$$$$\n")
        words = ("select", self.write("peptide.pdb", PEPTIDE), "--ligand", "poses.sdf", "-s", "all", "--frame")
        first, second = (self.json_of(*words, frame)["atoms"] for frame in (1, 2))
        shifts = [round(b["z"] - a["z"], 3) for a, b in zip(first, second, strict=True)]
        self.assertEqual(shifts, [0] * len(PEPTIDE) + [1] * len(mol2_rows("arginine")))

    def test_either_oxygen_of_an_acid_takes_the_proton(self):
        for name in ("O1", "O2"):
            self.run_molvolt("prepare", "smiles:CC(=O)O", "--protonation", f"UNL/{name}=0", "-o", "acid.pdb")
            rows = self.json_of("select", "acid.pdb", "--protonation", "UNL=FILE", "-s", f"within 1.1 of name {name}")[
                "atoms"
            ]
            self.assertEqual(sorted(row["element"] for row in rows), ["H", "O"])

    def test_what_a_file_of_poses_does_not_give_is_said(self):
        field = "> <atom.dprop.PartialCharge>\n{} {}" + " 0" * (len(mol2_rows("efavirenz")) - 2) + "\n\n$$$$\n"
        records = [LIGANDS["efavirenz"]["sdf"] + field.format(charge, -charge) for charge in (0.1, 0.2)]
        self.write("poses.sdf", records[0] + LIGANDS["ATP"]["sdf"] + "$$$$\n" + records[1])
        said = self.run_molvolt("select", "poses.sdf").stderr
        self.assertRegex(said, r"(?s)not 1 record of others.*\(2\).*gives others for 1 pose")
        self.write("moved.pdb", [*PEPTIDE, *(atom.moved(0.4, 0, 0) for atom in as_docked("ATP"))])
        self.write("atp.sdf", LIGANDS["ATP"]["sdf"])
        self.assertIn("coordinates are not used", self.run_molvolt("select", "moved.pdb", "--ligand", "atp.sdf").stderr)

    def test_bad_records_are_refused_by_their_cause(self):
        for name, text, cause in (
            ("cut.sdf", LIGANDS["ATP"]["sdf"][:900], "cut off"),
            ("bad.smi", "C1CC", "SMILES"),
            ("bad.smi", "C(C)(C)(C)(C)C", "valence"),
            ("salt.smi", "CC(=O)[O-].[Na+]", "salt"),
        ):
            self.assertIn(cause, self.run_molvolt("prepare", self.write(name, text), "-o", "out.pqr", status=1).stderr)

    def test_ligands_may_be_left_out_as_in_the_first_release(self):
        items = [*PEPTIDE, *as_docked("ATP")]
        self.assert_prepares(items, len(PEPTIDE) + 43, -4)
        self.assertEqual(
            self.assert_prepares(items, len(PEPTIDE), 0, "--ligand-charges", "none")["left_out"][0]["residue"], "UNL"
        )


class CovalentGroups(LigandRunner):
    def test_a_d_amino_acid_has_the_energy_of_its_mirror_image(self):
        names = {"ASP": "DAS"}
        mirrored = [
            atom._replace(residue=names.get(atom.residue, atom.residue), at=(-atom.at[0], *atom.at[1:]))
            for atom in PEPTIDE
        ]
        energies = [self.json_of("energy", self.write("in.pdb", atoms))["energy"] for atoms in (PEPTIDE, mirrored)]
        self.assertNotIn("gap", json.dumps(self.prepare(mirrored)))
        self.assertAlmostEqual(energies[0]["total"], energies[1]["total"], delta=0.01)

    def test_a_ligand_on_a_side_chain_takes_a_hydrogens_place(self):
        oxygen, carbon = find(PEPTIDE, 4, "OH"), find(PEPTIDE, 4, "HH")
        first = Atom("C1", "LIG", 9, beyond(carbon, oxygen, 0.46), "C", record="HETATM")
        second = first._replace(name="C2").moved(
            *(1.1 * (a - b) for a, b in zip(oxygen.at, find(PEPTIDE, 4, "CZ").at, strict=True))
        )
        report = self.assert_prepares([*heavy(PEPTIDE), first, second], len(PEPTIDE) + 6, 0)
        self.assertEqual([group["smiles"].count("*") for group in report["groups"]], [3, 1])
        self.assert_sound_after_dynamics("in.pdb")

    def test_a_modified_nucleotide_leaves_its_strands_charge_whole(self):
        strand = [atom._replace(residue=atom.residue[0]) for atom in from_tleap("rna") if atom.number <= 6]
        for number in (1, 4, 6):
            odd = [atom._replace(residue="XYZ", record="HETATM") if atom.number == number else atom for atom in strand]
            self.assert_prepares(odd, len(strand), -5)
        self.assert_sound_after_dynamics("in.pdb")

    def test_a_five_prime_phosphate_is_kept_on_request(self):
        strand = [atom._replace(residue=atom.residue[0]) for atom in heavy(from_tleap("rna")) if 2 <= atom.number <= 6]
        self.assertEqual(self.prepare(strand)["net_charge"], -4)
        self.assertEqual(self.prepare(strand, "--five-prime-phosphates")["net_charge"], -6)


class Metals(LigandRunner):
    CLUSTER = [
        Atom(name, "FES", 9, at, name[:-1], record="HETATM")
        for name, at in (("FE1", (1.35, 0, 20)), ("FE2", (-1.35, 0, 20)), ("S1", (0, 1.75, 20)), ("S2", (0, -1.75, 20)))
    ]

    def test_a_cluster_has_its_usual_charge_unless_the_user_gives_another(self):
        report = self.prepare([*PEPTIDE, *self.CLUSTER])
        self.assertEqual(report["net_charge"], 2)
        self.assertIn("restraints", report["groups"][0]["terms_from"])
        self.assertEqual(self.prepare([*PEPTIDE, *self.CLUSTER], "--protonation", "FES/FE1=+2")["net_charge"], 1)
        iron = Atom("FE", "FE", 9, (0, 0, 20), "FE", record="HETATM")
        self.assertEqual(self.prepare([*PEPTIDE, iron], "--protonation", "A:9=+2")["net_charge"], 2)

    def test_restraints_hold_a_cluster_together(self):
        self.write("in.pdb", [*PEPTIDE, *self.CLUSTER])
        self.assertIn("restraints", self.run_molvolt("md", "in.pdb", "--steps", 500, "-o", "end.pdb").stderr)
        atoms = atoms_in(self.read("end.pdb"))
        self.assertAlmostEqual(math.dist(find(atoms, 9, "FE1").at, find(atoms, 9, "S1").at), 2.21, delta=0.3)


if __name__ == "__main__":
    unittest.main()
