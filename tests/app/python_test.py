"""The Python module, beside the commands and closed forms. PYTHONPATH names its folder, unless it is installed."""

import concurrent.futures
import contextlib
import inspect
import json
import math
import multiprocessing
import os
import pickle
import re
import signal
import threading
import unittest
import warnings
from unittest import mock

import molvolt
import numpy as np
from commands_test import DATA, SAMPLES, VILLIN, Runner
from energies_test import apbs_input
from pdb_support import from_tleap, heavy, pdb_text

BJERRUM = 560.459  # in vacuum at 298.15 K, in Å
RNA = [DATA / "rna.prmtop.gz", DATA / "rna.dcd"]
COMPLEX = [SAMPLES / "peptide_rna.pqr.gz"]
ION = "ATOM 1 NA NA 1 1.0 2.0 3.0 1.0 2.0\n"


def ion(charge=1.0, at=(1, 2, 3)):
    return molvolt.Molecule.from_arrays([at], [charge], [2.0])


def solvation_of(molecule):
    """For another process."""
    warnings.simplefilter("ignore", molvolt.Note)
    return molecule.solvation(salt=0, backend="cpu")


INHERITED = []


def probe_inherited(_):
    return INHERITED[0].probe([[30, 0, 0]]).potential.tolist()


class PythonRunner(Runner):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(mock.patch.dict(os.environ, XDG_CONFIG_HOME=str(self.config)))
        os.environ.pop("DISPLAY", None)
        self.warnings = self.enterContext(warnings.catch_warnings(record=True))
        warnings.simplefilter("always")
        (self.folder / "raw.pdb").write_text(pdb_text(heavy(from_tleap("peptides"))))

    def notes(self):
        return "\n".join(str(one.message) for one in self.warnings if one.category is molvolt.Note)

    def assert_close(self, found, expected, relative=1e-6):
        expected = np.asarray(expected)
        self.assertEqual(np.shape(found), expected.shape)
        np.testing.assert_allclose(found, expected, rtol=0, atol=relative * np.abs(expected).max())


TINY = {"spacing": 1.5, "padding": 4}
TIMED = {"random_atoms": 50, "shape": (16, 16, 16), "backend": "cpu"}
# Each command's files and keywords.
CALLS = {
    "info": (RNA, {}),
    "map": (VILLIN, {"model": "debye", "salt": 0.05, "units": "mV", "output": "a.dx", **TINY}),
    "probe": (RNA, {"at": ["resid 1 and name N1"], "bond": [("resid 2 and name C2", "resid 2 and name N3")]}),
    "surface": (["raw.pdb"], {"patch_level": 1, "surface_spacing": 1, "residues": "a.csv"}),
    "lines": (VILLIN, {"lines": 5, **TINY}),
    "histogram": (VILLIN, {"model": "vacuum", **TINY}),
    "average": (RNA, {"output": "a.dx", **TINY}),
    "compare": (VILLIN, {"off": "resid 1-5", "spacing": 1.5}),
    "ions": (COMPLEX, {"count": 3, "spacing": 1.5}),
    "solvation": (["raw.pdb"], {"ph": 3, "spacing": 1, "nonlinear": True, "ions": "Mg2+:0.01,Cl-:0.02"}),
    "binding": (COMPLEX, {"part": "protein", "spacing": 1.5, "salts": [0.05, 0.1]}),
    "scan": (VILLIN, {"variant": ["K7E", "E4A"], "spacing": 1.5}),
    "batch": (["raw.pdb", "pair.pqr"], {"spacing": 1.5}),
    "pka": (["raw.pdb"], {"salt": 0.1, "seed": 3}),
    "select": (VILLIN, {"selection": "resid 3"}),
    "methods": (VILLIN, {"model": "pb", "show": "surface", **TINY}),
    "prepare": (["raw.pdb"], {"protonation": "HIS=HIP", "output": "a.pqr"}),
    "energy": (RNA, {"solvent": "vacuum", "frame": 2}),
    "md": (VILLIN, {"steps": 10, "seed": 5, "field": (0, 0, 1.5), "output": ["a.dcd", "a.pdb"]}),
    "render": (VILLIN, {"size": (64, 48), "no_legend": True, "output": "a.png", **TINY}),
    "bench": ([], TIMED),
    "tune": ([], TIMED),
    "lab": ([], {"only": "ladder", "output": "a.json", **TIMED}),
    "doctor": ([], {}),
}
# What a clock decides.
MEASURED = {"seconds", "search_seconds", "microseconds_per_step", "ns_per_day", "evaluations_per_second", "ceiling"}
MEASURED_BY = {"tune": {"launch", "error", "trials"}, "lab": {"ladder"}, "bench": {"estimated"}}


def flags_of(keywords):
    for name, value in keywords.items():
        for one in value if isinstance(value, list) else [value]:
            yield "--" + name.replace("_", "-")
            yield from () if one is True else one if isinstance(one, tuple) else (one,)


class Near(float):
    """A GPU adds up forces in no fixed order, so two runs of one command differ in the last bits."""

    def __eq__(self, other):
        return math.isclose(self, other, rel_tol=1e-13, abs_tol=1e-13)


def without(keys, value):
    if isinstance(value, dict):
        return {key: "measured" if key in keys else without(keys, item) for key, item in value.items()}
    if isinstance(value, float):
        return Near(value)
    return [without(keys, item) for item in value] if isinstance(value, list) else value


class SameAsTheCommands(PythonRunner):
    def python_call(self, command, files, keywords):
        if hasattr(molvolt, command):
            return getattr(molvolt, command)(*files, **keywords)
        if command == "map":
            keywords = dict(keywords)
            return molvolt.load(*files).write_map(keywords.pop("output"), **keywords)
        return getattr(molvolt.load(*files), command)(**keywords)

    def test_every_command_is_held_to_its_call(self):
        listed = re.findall(r"(?m)^  ([a-z]+) ", self.run_molvolt("--help").stdout.split("COMMANDS:")[1])
        self.assertEqual(set(listed), {*CALLS, "apbs", "completion"})

    def test_each_commands_json_is_its_calls_result(self):
        for command, (files, keywords) in CALLS.items():
            with self.subTest(command):
                printed = self.json_of(command, *files, *flags_of(keywords))
                written = {path: path.read_bytes() for path in self.folder.glob("a.*")}
                for path in written:
                    path.unlink()
                result = self.python_call(command, files, keywords)
                measured = MEASURED | MEASURED_BY.get(command, set())
                self.assertEqual(without(measured, result.to_dict()), without(measured, printed))
                for key, value in result.to_dict().items():
                    attribute = getattr(result, key)
                    self.assertEqual(attribute.tolist() if isinstance(attribute, np.ndarray) else attribute, value)
                for path, contents in written.items():
                    self.assertTrue(command == "lab" or path.read_bytes() == contents, path)
                    path.unlink()

    def test_every_flag_is_a_keyword_with_its_help(self):
        for command in CALLS:
            function = getattr(molvolt, command, None) or getattr(
                molvolt.Molecule, "write_map" if command == "map" else command
            )
            text = self.run_molvolt(command, "--help").stdout
            flags = set(re.findall(r"(?m)^ {2,10}(?:-\w, +)?--([a-z-]+)", text)) - {"help", "json"}
            keywords = {name.removesuffix("_").replace("_", "-") for name in inspect.signature(function).parameters}
            self.assertLessEqual(flags - {"output"} if command == "map" else flags, keywords, command)
        self.assertEqual(inspect.signature(molvolt.Molecule.solvation).parameters["model"].default, "pb")
        self.assertIn("spacing : float, default 0.5\n    Between grid points, in Å.", molvolt.Molecule.map.__doc__)

    def test_apbs_gives_the_energy_that_it_prints(self):
        (self.folder / "ion.pqr").write_text(ION)
        (self.folder / "a.in").write_text(apbs_input())
        printed = re.search(r"Global net ELEC energy = (\S+)", self.run_molvolt("apbs", "a.in").stdout)[1]
        self.assertAlmostEqual(molvolt.apbs("a.in").prints[0], float(printed), 8)

    def test_a_map_in_memory_is_the_commands_file(self):
        for model in ("distance", "pb"):
            printed = self.json_of("map", *VILLIN, "--model", model, "--spacing", 1.5, "-o", "a.mrc")
            grid = molvolt.load(*VILLIN).map(model=model, spacing=1.5)
            printed.pop("workers", None)
            self.assertEqual(without(MEASURED | {"error"}, grid.to_dict()), without(MEASURED | {"error"}, printed))
            self.assert_close(grid.values, molvolt.load("a.mrc").map().values, 1e-5)


class Numbers(PythonRunner):
    def test_a_map_has_coulombs_law_with_x_first(self):
        grid = ion(-2).map(model="vacuum", origin=(5, 7, 9), shape=(2, 3, 4), spacing=1.5)
        points = grid.origin + np.moveaxis(np.indices(grid.shape), 0, -1) * grid.spacing
        self.assert_close(grid.values, -2 * BJERRUM / np.linalg.norm(points - (1, 2, 3), axis=-1), 1e-4)

    def test_probes_have_coulombs_law(self):
        potential, field = ion(-2).probe([[1, 2, 13], [6, 2, 3]], model="vacuum")
        self.assert_close(potential, [-BJERRUM / 5, -BJERRUM / 2.5], 1e-4)
        self.assert_close(field, [[0, 0, -BJERRUM / 50], [-BJERRUM / 12.5, 0, 0]], 1e-4)

    def test_an_ion_has_borns_energy(self):
        self.assertAlmostEqual(ion().solvation(salt=0).solvation, -332.0637 / 4 * (1 / 2 - 1 / 78.5), delta=0.05)

    def test_a_molecules_arrays_make_it_again(self):
        protein = molvolt.load("raw.pdb")
        again = molvolt.Molecule.from_arrays(protein.positions, protein.charges, protein.radii)
        self.assertEqual(again.solvation(spacing=1).solvation, protein.solvation(spacing=1).solvation)

    def test_frames_are_probed_each_and_count_from_one(self):
        rna, points = molvolt.load(RNA), [[30, 0, 0]]
        potential, field = rna.probe(points, model="vacuum")
        self.assertEqual((potential.shape, field.shape), ((rna.frames, 1), (rna.frames, 1, 3)))
        second = rna.positions_in(2)
        self.assert_close(potential[1], [BJERRUM * (rna.charges / np.linalg.norm(second - points, axis=1)).sum()], 1e-5)
        self.assert_close(rna.probe(points, model="vacuum", frame=2).potential, potential[1])
        self.assert_close(rna.with_positions(second).probe(points, model="vacuum").potential, potential[1])
        stack = molvolt.Molecule.from_arrays([rna.positions, second], rna.charges)
        self.assert_close(stack.probe(points, model="vacuum").potential, potential[:2])
        with self.assertRaisesRegex(molvolt.InputError, "no frame 0"):
            rna.positions_in(0)

    def test_a_surfaces_mesh_is_the_ions_sphere(self):
        surface = ion().surface(model="vacuum", offset=0, surface_spacing=0.2)
        radius = np.linalg.norm(surface.vertices - (1, 2, 3), axis=1)
        self.assertLess(np.ptp(radius), 0.05)
        self.assert_close(surface.potential, BJERRUM / radius, 0.01)
        a, b, c = np.moveaxis(surface.vertices[surface.triangles], 1, 0)
        self.assertAlmostEqual(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2, surface.area, delta=0.1)

    def test_another_ph_and_a_mutant_are_those_that_are_loaded_so(self):
        villin = molvolt.load(*VILLIN, prepare=True, ph=7)
        acid, loaded = villin.at_ph(2), molvolt.load(*VILLIN, prepare=True, ph=2)
        np.testing.assert_array_equal(acid.charges, loaded.charges)
        self.assertGreater(acid.net_charge, villin.net_charge + 2)
        self.assertAlmostEqual(acid.at_ph(None).mutate("K7E").mutate("K24A").net_charge, 2 - 3, 3)

    def test_mean_charges_stay_at_another_ph_and_moved_atoms_can_be_titrated(self):
        mean = molvolt.load("raw.pdb", ph=4, mean_charges=True)
        self.assertEqual(mean.at_ph(5).net_charge, molvolt.load("raw.pdb", ph=5, mean_charges=True).net_charge)
        standard = mean.at_ph(None)
        self.assertAlmostEqual(
            standard.with_positions(standard.positions + 1).at_ph(1).net_charge, standard.at_ph(1).net_charge
        )

    def test_added_water_stays_out_of_the_sum_when_the_atoms_move(self):
        wet = molvolt.load("raw.pdb", solvate=True, water_padding=5)
        self.assert_close(
            wet.with_positions(wet.positions).probe([60, 0, 0]).potential, wet.probe([60, 0, 0], sum="solute").potential
        )

    def test_one_frame_is_as_the_command_opens_it(self):
        printed = self.json_of("map", *RNA, "--frame", 3, "--spacing", 3, "-o", "a.dx")
        self.assert_close(molvolt.load(RNA).map(frame=3, spacing=3).origin, printed["origin"])
        prepared = molvolt.load(RNA).prepare(frame=3, output="a.pqr").molecule
        self.assert_close(prepared.positions, molvolt.load("a.pqr").positions, 1e-4)

    def test_comparing_with_a_molecule_or_a_map_is_comparing_with_its_file(self):
        villin = molvolt.load(*VILLIN)
        mutant = villin.mutate("K7E")
        mutant.save("mutant.pqr")
        mutant.map(spacing=1.5, output="mutant.dx")
        for other, file in ((mutant, "mutant.pqr"), (mutant.map(spacing=1.5), "mutant.dx")):
            expected = self.json_of("compare", *VILLIN, "--with", file, "--spacing", 1.5)["hodgkin"]
            self.assertAlmostEqual(villin.compare(other, spacing=1.5).hodgkin, expected, 3)
            self.assertLess(expected, 0.9)

    def test_a_run_leaves_a_molecule_that_runs_on(self):
        run = molvolt.load(*VILLIN).md(steps=20, output="last.pdb")
        self.assert_close(run.molecule.positions, molvolt.load(VILLIN[0], "last.pdb").positions, 1e-4)
        self.assertAlmostEqual(run.molecule.energy().energy["total"], run.potential, delta=0.05)

    def test_a_map_is_probed_and_saved_in_its_own_units(self):
        grid = ion().map(model="vacuum", units="mV", spacing=0.25, padding=6)
        self.assert_close(grid.probe([5, 2, 3]).potential, [14399.6 / 4], 1e-3)
        doubled = grid.with_values(2 * grid.values)
        for name in ("a.dx", "a.cube", "a.mrc"):
            doubled.save(name)
            self.assert_close(molvolt.load(name).map(units="mV").values, 2 * grid.values, 1e-4)


class Arrays(PythonRunner):
    def test_they_are_shared_read_only_and_outlive_their_owners(self):
        villin = molvolt.load(*VILLIN)
        grid = villin.map(backend="cpu", **TINY)
        self.assertTrue(np.shares_memory(villin.positions, villin.positions))
        self.assertTrue(np.shares_memory(np.from_dlpack(grid), grid.values))
        values, copy = grid.values, grid.values.copy()
        with self.assertRaisesRegex(ValueError, "read-only"):
            values[0] = 0
        del grid
        villin.map(model="vacuum", backend="cpu", **TINY)
        molvolt.close()
        np.testing.assert_array_equal(values, copy)

    def test_any_layout_is_read_and_later_changes_are_not(self):
        rows = np.arange(12, dtype=np.float32).reshape(3, 4)
        molecule = molvolt.Molecule.from_arrays(rows.T[::-2], [1, -1])
        rows[:] = 0
        self.assertEqual(pickle.loads(pickle.dumps(molecule)).positions.tolist(), [[3, 7, 11], [1, 5, 9]])

    def test_a_table_has_rows_columns_and_units(self):
        atoms = molvolt.load("pair.pqr").select().atoms
        self.assertEqual((atoms[1]["name"], atoms["x"].tolist(), atoms.units["x"]), ("CL", [1, 4], "Å"))
        self.assertEqual(json.loads(json.dumps(atoms[:1])), [atoms[0]])

    def test_a_gpus_map_goes_to_pytorch_and_positions_come_back(self):
        try:
            import torch

            grid = ion().map(model="vacuum", backend="cuda", **TINY)
        except (ImportError, molvolt.Error) as error:
            self.skipTest(f"it needs PyTorch and a GPU: {error}")
        tensor = torch.from_dlpack(grid)
        self.assertEqual((tensor.device.type, tensor.data_ptr()), ("cuda", torch.from_dlpack(grid).data_ptr()))
        self.assert_close(tensor.cpu().numpy(), ion().map(model="vacuum", backend="cpu", **TINY).values, 1e-5)
        np.testing.assert_array_equal(tensor.cpu().numpy(), grid.values)
        np.testing.assert_array_equal(grid.with_values(tensor.flip(0)).values, grid.values[::-1])
        villin = molvolt.load(*VILLIN)
        with torch.cuda.stream(torch.cuda.Stream()):
            moved = torch.tensor(villin.positions, device="cuda", dtype=torch.float32, requires_grad=True)
            torch.cuda._sleep(200_000_000)
            moved = (moved + 1).T.contiguous().T
            self.assert_close(villin.with_positions(moved).positions, villin.positions + 1)


class Faults(PythonRunner):
    def test_bad_input_is_a_value_error_that_names_the_cause(self):
        make, pair = molvolt.Molecule.from_arrays, molvolt.load("pair.pqr")
        for words, work in {
            "missing.pdb: cannot be opened": lambda: molvolt.load("missing.pdb"),
            "cannot take int": lambda: molvolt.load(3),
            r"shape is \(2, 2\), and must be \(n, 3\)": lambda: make([[0, 0], [1, 1]], [1, 1]),
            r"charge column .* must be \(1\)": lambda: make([[0, 0, 0]], [1, 1]),
            "index 0 has nan": lambda: make([[0, 0, 0]], [math.nan]),
            "index 0 has -1": lambda: make([[0, 0, 0]], [1], [-1]),
            "the arrays: .*atom 1": lambda: make([[0, math.inf, 0]], [1]),
            "no array of numbers": lambda: make([[0, 0, 0], [1]], [1, 1]),
            "Xx.* is no element": lambda: make([[0, 0, 0]], [1], elements=["Xx"]),
            "radi": lambda: make([[0, 0, 0]], [1]).solvation(),
            r"must be \(2, 3\)": lambda: pair.with_positions([[0, 0, 0]]),
            "typical bond is 0.1": lambda: (villin := molvolt.load()).with_positions(villin.positions / 10),
            "point nan": lambda: pair.probe([[math.nan, 0, 0]]),
            "one of vacuum, distance": lambda: pair.map(model="poisson"),
            "spacing .* finite": lambda: pair.map(spacing=math.nan),
            "spacing .* from 0.001": lambda: pair.map(spacing="0,5"),
            "steps .* whole": lambda: pair.md(steps=1.5),
            "resume requires checkpoint": lambda: pair.md(resume=True),
            "no keyword spcing; the nearest is spacing": lambda: pair.map(spcing=1),
            "no keyword steps": lambda: pair.map(steps=1),
            "must end in": lambda: pair.solvation(residues="a.txt"),
            "is an input": lambda: pair.ions(output="pair.pqr"),
            "charges of its own": lambda: pair.at_ph(7),
            "came from no file": lambda: ion().render("a.molvolt"),
        }.items():
            with self.subTest(words), self.assertRaisesRegex(molvolt.InputError, words):
                work()
        self.assertTrue(issubclass(molvolt.InputError, ValueError))
        self.assertEqual(self.files(), ["pair.pqr", "raw.pdb"])

    def test_values_may_be_written_in_other_ways(self):
        expected = ion().map(model="debye", shape=(4, 5, 6), spacing=1).values
        other = ion().map(model="Debye", shape=np.array([4.0, 5, 6]), spacing=np.float32(1), salt=None, nonlinear=False)
        np.testing.assert_array_equal(other.values, expected)
        self.assertNotIn("no effect", self.notes())

    def test_notes_are_warnings_at_the_callers_line(self):
        protein = molvolt.load("raw.pdb", map_units="mV")
        self.assertEqual({one.filename for one in self.warnings}, {__file__})
        self.assertRegex(self.notes(), "(?s)raw.pdb: prepared .*--map-units has no effect")
        self.assertEqual("\n".join(protein.notes), self.notes())
        result = ion().probe([[0, 0, 0]], model="vacuum", salt=1)
        self.assertIn("--salt has no effect", result.notes[-1])
        self.assertIn(result.notes[-1], self.notes())


class LongCalls(PythonRunner):
    def test_ctrl_c_stops_a_run_that_can_then_be_resumed(self):
        villin, shown = molvolt.load(*VILLIN), []

        def interrupt(activity, done):
            shown.append(activity)
            if activity == "dynamics" and shown.count(activity) == 1:
                threading.Thread(target=os.kill, args=(os.getpid(), signal.SIGINT)).start()

        molvolt.set_progress(interrupt)  # which could not be called if the run held the GIL
        self.addCleanup(molvolt.set_progress, True)
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt) as caught:
            villin.md(steps=1e9, checkpoint="a.checkpoint")
        molvolt.set_progress(False)
        step = int(re.search(r"stopped at step (\d+)", caught.exception.__notes__[0])[1])
        self.assertEqual(villin.md(steps=step + 5, checkpoint="a.checkpoint", resume=True).steps, step + 5)

    def test_threads_and_processes_give_the_same_energies(self):
        ions = [ion(charge) for charge in (1, 2, 3)]
        expected = [solvation_of(one).solvation for one in ions]
        pools = [
            concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context(way)) for way in ("fork", "spawn")
        ]
        for pool in [*pools, concurrent.futures.ThreadPoolExecutor(3)]:
            with pool:
                self.assertEqual([result.solvation for result in pool.map(solvation_of, ions, timeout=120)], expected)

    def test_everything_pickles(self):
        def copy_of(thing):
            return pickle.loads(pickle.dumps(thing))

        protein = molvolt.load("raw.pdb", ph=3)
        moved = protein.with_positions(protein.positions + 1).with_positions(protein.positions + 2)
        grid, surface = moved.map(**TINY), moved.surface(surface_spacing=1)
        with contextlib.chdir(self.config):
            np.testing.assert_array_equal(copy_of(copy_of(moved)).positions, protein.positions + 2)
            np.testing.assert_array_equal(copy_of(protein).at_ph(11).charges, protein.at_ph(11).charges)
            np.testing.assert_array_equal(copy_of(grid).values, grid.values)
            self.assertEqual(
                (copy_of(grid).model, copy_of(surface).residues.units), ("distance", surface.residues.units)
            )
            self.assertEqual(copy_of(surface).to_dict(), surface.to_dict())
        self.assertIsInstance(copy_of(molvolt.UsageError("a")), molvolt.UsageError)

    def test_a_file_that_has_changed_is_not_read_again(self):
        pair = molvolt.load("pair.pqr")
        pickled = pickle.dumps(pair)
        (self.folder / "pair.pqr").write_text(ION)
        for work in (lambda: pickle.loads(pickled).map(), pair.reload, lambda: pair.map(prepare=True)):
            with self.assertRaisesRegex(molvolt.InputError, "pair.pqr has changed"):
                work()
        self.assertEqual(pair.select().atoms["name"].tolist(), ["NA", "CL"])  # which reads nothing

    def test_forked_workers_read_a_trajectory_each_for_itself(self):
        for name in ("rna.nc", "rna.xtc", "rna.dcd"):
            INHERITED[:] = [molvolt.load(RNA[0], DATA / name, backend="cpu", threads=1)]
            expected = probe_inherited(0)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                self.assertEqual(pool.map_async(probe_inherited, range(200), 1).get(120), [expected] * 200)


class Notebooks(PythonRunner):
    def test_a_molecule_and_a_map_show_the_viewer(self):
        villin = molvolt.load(*VILLIN)
        for thing in (villin, villin.map(**TINY), molvolt.Map(np.indices((9, 9, 9))[0] - 4, 0, 1), ion()):
            page = thing._repr_html_()
            self.assertRegex(page, r'(?s)^<iframe sandbox="allow-scripts" [^<]*&lt;canvas[^<"]*"></iframe>$')

    def test_pictures_can_be_drawn_again_and_again(self):
        villin = molvolt.load(*VILLIN)
        first, other, again = (
            villin.picture(size=(96, 64), orient=side, **TINY).png for side in ("top", "left", "top")
        )
        self.assertEqual((first[1:4], first), (b"PNG", again))
        self.assertNotEqual(first, other)

    def test_a_tables_text_stays_text(self):
        (self.folder / "odd.pqr").write_text(ION.replace("NA NA", "NA <b>"))
        self.assertNotIn("<b>", molvolt.load("odd.pqr").select().atoms._repr_html_().lower())


if __name__ == "__main__":
    unittest.main()
