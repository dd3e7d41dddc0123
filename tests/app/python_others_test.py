"""What the Python module takes from other packages, and gives them. Each is held to molvolt's own reading of the file.

tests/installs runs this with the wheel, where those packages are installed.
"""

import gzip
import pickle
import unittest

import biotite.structure.io.pdb
import gemmi
import gridData
import MDAnalysis
import molvolt
import numpy as np
import openmm
import openmm.app
from commands_test import DATA, VILLIN
from python_test import RNA, PythonRunner
from rdkit import Chem
from rdkit.Chem import AllChem

ENTRY = DATA.parents[1] / "docs/notebooks/3o5r.pdb.gz"  # it has a drug, water and alternate locations
POINTS = [[40, 0, 0], [0, -35, 10]]


class Others(PythonRunner):
    def unpacked(self, path):
        (self.folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
        return path.stem

    def assert_same(self, found, expected, relative=1e-5):
        self.assert_close(found.charges, expected.charges, relative)
        self.assert_close(found.positions, expected.positions, relative)

    def test_a_raw_entry_is_prepared_alike_from_each_package(self):
        name = self.unpacked(ENTRY)
        expected = molvolt.load(name)
        pdb_file = biotite.structure.io.pdb.PDBFile.read(name)
        for package, thing in {
            "gemmi": gemmi.read_structure(name),
            "MDAnalysis": MDAnalysis.Universe(name),
            "biotite": pdb_file.get_structure(1, altloc="all", extra_fields=["occupancy"]),
        }.items():
            with self.subTest(package):
                found = molvolt.load(thing)
                self.assert_close(found.charges, expected.charges)
                self.assert_close(found.probe(POINTS).potential, expected.probe(POINTS).potential, 1e-3)
                self.assertAlmostEqual(found.mutate("D68K").net_charge, expected.net_charge + 2, 3)
                self.assert_same(pickle.loads(pickle.dumps(found)), found)

    def test_an_object_is_titrated_as_its_file_is(self):
        pdb_file = openmm.app.PDBFile("raw.pdb")  # which gives residues their standard names
        pdb_file.writeFile(pdb_file.topology, pdb_file.positions, "standard.pdb")
        expected = molvolt.load("standard.pdb", ph=2)
        for thing in (MDAnalysis.Universe("standard.pdb"), pdb_file, Chem.MolFromPDBFile("standard.pdb")):
            with self.subTest(type(thing).__name__):
                found = molvolt.load(thing, ph=2)
                self.assertEqual(
                    (len(found), round(found.net_charge, 3)), (len(expected), round(expected.net_charge, 3))
                )

    def test_a_universe_brings_its_trajectory_and_stays_at_its_frame(self):
        universe, expected = MDAnalysis.Universe(self.unpacked(RNA[0]), RNA[1]), molvolt.load(RNA)
        universe.trajectory[1]
        found = molvolt.load(universe)
        self.assertIn("frame=2 takes that one", self.notes())
        for one in (found, pickle.loads(pickle.dumps(found))):
            self.assert_close(one.probe(POINTS, devices="cpu,cpu").potential, expected.probe(POINTS).potential)
        self.assertEqual(universe.trajectory.frame, 1)
        self.assert_close(molvolt.load(universe, frame=2).positions, universe.atoms.positions)
        part = molvolt.load(universe.select_atoms("resid 2")).probe(POINTS).potential
        self.assert_close(part, expected.probe(POINTS, charges="resid 2").potential, 1e-5)
        pb = {"radii": "mbondi2", "spacing": 1, "frame": 2}
        self.assertAlmostEqual(found.solvation(**pb).solvation, expected.solvation(**pb).solvation, 2)

    def test_a_universes_own_changes_count_and_stay(self):
        universe = MDAnalysis.Universe(self.unpacked(RNA[0]), RNA[1])
        universe.trajectory[1]
        universe.atoms.translate([10, 0, 0])
        moved, found = universe.atoms.positions, molvolt.load(universe)
        found.probe(POINTS)
        self.assert_close(found.positions_in(2), moved)
        self.assert_close(universe.atoms.positions, moved)
        universe.trajectory.add_transformations(lambda frame: frame)
        with self.assertRaisesRegex(molvolt.InputError, "more transformations"):
            found.probe(POINTS)

    def test_water_with_no_box_is_said_to_be_solute(self):
        files = [self.unpacked(DATA / f"octahedron.{kind}.gz") for kind in ("prmtop", "rst7")]
        molvolt.load(MDAnalysis.Universe(*files, format="INPCRD")).solvation(radii="mbondi2", spacing=2)
        self.assertRegex(self.notes(), r"no periodic box, so its \d+ waters count as part of the molecule")

    def test_a_universes_box_is_periodic_and_its_water_is_no_solute(self):
        files = self.unpacked(DATA / "octahedron.prmtop.gz"), "run.xtc"
        molvolt.load(files[0], DATA / "octahedron.rst7.gz").md(steps=4, every=2, output=files[1])
        found, expected = molvolt.load(MDAnalysis.Universe(*files)), molvolt.load(files)
        self.assert_close(found.box, expected.box, 1e-5)
        pb = {"radii": "mbondi2"}  # the file's own radii move the grid a little; the water would add thousands
        self.assertAlmostEqual(found.solvation(**pb).solvation, expected.solvation(**pb).solvation, delta=0.1)

    def test_an_error_in_a_trajectorys_reader_comes_through(self):
        universe = MDAnalysis.Universe(self.unpacked(RNA[0]), RNA[1], in_memory=True)
        molecule = molvolt.load(universe)
        universe.trajectory.coordinate_array[1, 5] = np.nan
        with self.assertRaisesRegex(molvolt.InputError, "frame 2"):
            molecule.probe(POINTS)

    def test_an_openmm_system_gives_its_charges_in_angstroms(self):
        top = openmm.app.AmberPrmtopFile(self.unpacked(VILLIN[0]))
        positions = openmm.app.AmberInpcrdFile(self.unpacked(VILLIN[1])).positions
        system, expected = top.createSystem(implicitSolvent=openmm.app.OBC2), molvolt.load(VILLIN)
        reference = openmm.Platform.getPlatformByName("Reference")
        simulation = openmm.app.Simulation(top.topology, system, openmm.VerletIntegrator(0.001), reference)
        simulation.context.setPositions(positions)
        in_nanometres = np.array(positions.value_in_unit(openmm.unit.nanometer))
        for things in ([system, positions], [system, in_nanometres], [system, top.topology, positions], [simulation]):
            found = molvolt.load(*things)
            self.assert_same(found, expected)
            self.assert_close(found.radii, expected.radii)
        self.assertEqual(found.select("resid 3").atoms["resname"][0], "ASP")
        self.assert_same(expected.with_positions(positions.in_units_of(openmm.unit.nanometer)), expected)
        with self.assertRaisesRegex(molvolt.InputError, "must be \\(581\\)"):
            molvolt.load(system, positions[1:])
        with self.assertRaisesRegex(molvolt.InputError, "another unit"):
            molvolt.load(system, top.topology, 10 * in_nanometres)
        self.assertEqual(
            list(molvolt.load(system, positions).select().atoms["element"]), list(expected.select().atoms["element"])
        )
        with self.assertRaisesRegex(molvolt.InputError, "0 NonbondedForces"):
            molvolt.load(openmm.System(), positions)

    def test_an_rdkit_molecule_is_charged_in_each_conformer(self):
        molecule = Chem.AddHs(Chem.MolFromSmiles("[NH3+]CCc1ccccc1"))
        flat = molvolt.load(molecule)
        AllChem.EmbedMultipleConfs(molecule, 3, randomSeed=1)
        found = molvolt.load(molecule)
        self.assertEqual((len(found), found.frames, round(found.net_charge, 3)), (21, 3, 1))
        self.assert_close(np.sort(found.charges), np.sort(flat.charges), 1e-4)
        self.assert_close(found.positions_in(3), molecule.GetConformer(2).GetPositions(), 1e-4)
        for atom in molecule.GetAtoms():
            atom.SetDoubleProp("PartialCharge", 1 / 21)
        self.assert_close(molvolt.load(molecule).charges, [1 / 21] * 21, 1e-3)

    def test_a_map_is_the_grid_that_its_file_gives(self):
        grid = molvolt.load(VILLIN).map(spacing=1.5, output="a.dx").to_grid()
        expected = gridData.Grid("a.dx")
        for part in ("grid", "origin", "delta"):
            self.assert_close(getattr(grid, part), getattr(expected, part), 1e-4)

    def test_a_table_is_the_frame_that_its_file_gives(self):
        import pandas

        found = molvolt.load(VILLIN).solvation(spacing=1.5, residues="a.csv").residues.to_pandas()
        expected = pandas.read_csv("a.csv")
        self.assertEqual(list(found["residue"]), list(expected["residue"]))
        self.assert_close(found["solvation"], expected[f"solvation ({found.attrs['units']['solvation']})"], 1e-5)


if __name__ == "__main__":
    unittest.main()
