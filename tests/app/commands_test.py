"""Runs the commands as a user would. MOLVOLT names the binary."""

import contextlib
import csv
import gzip
import json
import math
import os
import resource
import shutil
import signal
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

MOLVOLT = str(Path(os.environ.get("MOLVOLT", "build/molvolt")).resolve())
SAMPLES = Path(__file__).resolve().parents[2] / "assets/samples"
VILLIN = [SAMPLES / "villin.prmtop.gz", SAMPLES / "villin.rst7.gz"]
DATA = Path(__file__).resolve().parents[1] / "data"
PAIR = "ATOM 1 NA NA 1 1.0 2.0 3.0 1.0 1.5\nATOM 2 CL CL 2 4.0 2.0 3.0 -0.5 2.0\n"
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}
SANITIZED = "MOLVOLT_SANITIZED" in os.environ
long = unittest.skipIf(SANITIZED, "it takes minutes under a sanitizer, through code that shorter tests reach too")


class Runner(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "pair.pqr").write_text(PAIR)
        self.config = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_molvolt(self, *words, status=0, env=None, before=None):
        without_display = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
        done = subprocess.run(
            [MOLVOLT, *map(str, words)],
            cwd=self.folder,
            env=without_display | {"XDG_CONFIG_HOME": str(self.config)} | (env or {}),
            preexec_fn=before,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json_of(self, *words, **more):
        return json.loads(self.run_molvolt(*words, "--json", **more).stdout)

    def wait_for_output(self, processes, least_bytes=0):
        """Until one of them is writing a file in the folder, which may have no name yet."""
        deadline = time.monotonic() + 60
        while True:
            with contextlib.suppress(OSError):  # they open and close files meanwhile
                for link in (link for process in processes() for link in Path(f"/proc/{process}/fd").iterdir()):
                    if os.readlink(link).startswith(f"{self.folder}/") and link.stat().st_size >= least_bytes:
                        return
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())


class Commands(Runner):
    def test_help_and_version(self):
        self.assertRegex(self.run_molvolt("--version").stdout, r"^molvolt \d+\.\d+\.\d+\n$")
        overview = self.run_molvolt("--help").stdout
        for command in ("info", "map", "probe", "prepare", "energy", "md", "render", "bench", "tune", "lab"):
            self.assertRegex(overview, rf"\n +{command} ")
            self.assertIn("--json", self.run_molvolt(command, "--help").stdout)

    def test_info(self):
        self.assertEqual(
            self.json_of("info", "pair.pqr"),
            {
                "atoms": 2,
                "residues": 2,
                "frames": 1,
                "elements": {"Cl": 1, "Na": 1},
                "net_charge": 0.5,
                "centroid": [2.5, 2, 3],
                "dipole": [-1, 1, 1.5],
            },
        )

    def test_map_has_coulombs_law_in_the_order_of_dx(self):
        grid = ("--origin", -4, -1.5, 0, "--shape", 2, 3, 4, "--spacing", 1.5)
        self.run_molvolt(
            "map", "pair.pqr", *grid, "--model", "vacuum", "--dielectric", 2, "--units", "mV", "-o", "a.dx"
        )
        header, body = (self.folder / "a.dx").read_text().split("data follows\n")
        for words in ("model: vacuum (dielectric 2)", "units: mV", "pair.pqr", "counts 2 3 4\norigin -4 -1.5 0\n"):
            self.assertIn(words, header)
        points = [(-4 + 1.5 * i, -1.5 + 1.5 * j, 1.5 * k) for i in range(2) for j in range(3) for k in range(4)]
        values = body.split("attribute")[0].split()
        self.assertEqual(len(values), len(points))
        for point, value in zip(points, values):
            volts = 14.399645 * (1 / math.dist(point, (1, 2, 3)) - 0.5 / math.dist(point, (4, 2, 3))) / 2
            self.assertAlmostEqual(float(value) / 1000, volts, delta=1e-5)

    def test_bad_options_exit_with_2(self):
        for words in (
            ("--spacing", "nan"),
            ("--spacing", 0),
            ("--spacing", "0,5"),
            ("--shape", 0, 1, 1),
            ("--origin", 0, 0, 0),
            ("--model", "water"),
            ("--kernel", "nonesuch"),
            ("--tile-atoms", 77),
            ("-o", "a.txt"),
            ("-o", "a.dx.gz"),
            ("--nonesuch",),
        ):
            self.assertEqual(self.run_molvolt("map", "pair.pqr", "-o", "a.dx", *words, status=2).stdout, "")
        self.run_molvolt("--model", "vacuum", "map", "pair.pqr", "-o", "a.dx", status=2)
        self.assertEqual(self.files(), ["pair.pqr"])

    def test_numbers_are_decimal(self):
        report = self.json_of("map", "pair.pqr", "--shape", "010", "1e1", "+2", "--spacing", "01.5", "-o", "a.dx")
        self.assertEqual((report["shape"], report["spacing"][0]), ([10, 10, 2], 1.5))

    def test_a_log_never_replaces_an_input(self):
        shutil.copy(VILLIN[1], self.folder / "start.rst7")
        self.run_molvolt("md", VILLIN[0], "start.rst7", "--steps", 1, "--log", "./start.rst7", status=2)
        self.assertEqual((self.folder / "start.rst7").read_bytes(), VILLIN[1].read_bytes())

    def test_a_failure_leaves_the_old_output_whole(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        (self.folder / "a.dx").write_text("precious")
        (self.folder / "{0}%s.pqr").write_text(PAIR + "ATOM 3 O HOH 3 0.0 nan 0.0 1.0 1.0\n")
        for words, before, message in (
            (["{0}%s.pqr"], None, "molvolt: {0}%s.pqr:3: y is"),
            (["absent.pqr"], None, "molvolt: absent.pqr: cannot be opened"),
            (["pair.pqr", "--spacing", 0.001], None, "Å would fit"),
            (["pair.pqr"], fill_the_disk, "molvolt: a.dx: cannot be written"),
        ):
            self.assertIn(message, self.run_molvolt("map", *words, "-o", "a.dx", status=1, before=before).stderr)
            self.assertEqual((self.folder / "a.dx").read_text(), "precious")
        self.assertEqual(self.files(), ["a.dx", "pair.pqr", "{0}%s.pqr"])

    def test_a_missing_gpu_is_said_or_is_an_error(self):
        self.assertIn("computing on the CPU", self.run_molvolt("energy", *VILLIN, env=NO_GPU).stderr)
        self.assertIn(
            "cannot run", self.run_molvolt("energy", *VILLIN, "--backend", "cuda", env=NO_GPU, status=1).stderr
        )

    def test_an_old_driver_is_named_with_the_version_needed(self):
        if "MOLVOLT_OLD_DRIVER" not in os.environ:
            self.skipTest("built without CUDA")
        done = self.run_molvolt("energy", *VILLIN, env={"LD_LIBRARY_PATH": os.environ["MOLVOLT_OLD_DRIVER"]})
        self.assertRegex(done.stderr, "supports CUDA 12.4, .* driver 580 or later; computing on the CPU")

    def test_forces_need_a_force_field(self):
        for command in ("energy", "md"):
            self.assertIn("no force field", self.run_molvolt(command, "pair.pqr", status=1).stderr)

    def test_md_goes_on_from_its_own_restart(self):
        def log_of(*words):
            self.run_molvolt("md", *words, "--steps", 25, "--every", 10, "--thermostat", "none", "--log", "log.csv")
            return list(csv.DictReader((self.folder / "log.csv").read_text().splitlines()))

        first = log_of(*VILLIN)
        self.assertEqual(list(first[0]), ["step", "time_ps", "potential", "kinetic", "total", "temperature"])
        self.assertEqual([(row["step"], row["time_ps"]) for row in first], [("0", "0"), ("10", "0.02"), ("20", "0.04")])
        speed = self.json_of("md", *VILLIN, "--steps", 10, "--thermostat", "none", "-o", "half.rst7")
        self.assertAlmostEqual(speed["ns_per_day"] * speed["microseconds_per_step"], 2 * 86400, delta=1e-3)
        second = log_of(VILLIN[0], "half.rst7")
        for column in ("potential", "kinetic"):
            self.assertAlmostEqual(float(second[1][column]), float(first[2][column]), delta=0.05)

    def test_a_blow_up_keeps_its_last_good_frame_and_the_old_files(self):
        (self.folder / "end.rst7").write_text("precious")
        done = self.run_molvolt(
            "md", *VILLIN, "--timestep", 8, "--every", 1, "--log", "log.csv", "-o", "end.rst7", status=1
        )
        self.assertRegex(done.stderr, r"blew up at step \d+: .*atom \d+.* is in end.failed.rst7 and log.csv")
        self.assertEqual((self.folder / "end.rst7").read_text(), "precious")
        last = list(csv.DictReader((self.folder / "log.csv").read_text().splitlines()))[-1]
        energy = self.json_of("energy", VILLIN[0], "end.failed.rst7")["energy"]["total"]
        self.assertAlmostEqual(energy / float(last["potential"]), 1, delta=1e-4)

    def test_a_stopped_or_killed_run_resumes_to_the_same_files(self):
        job = [
            "md",
            DATA / "octahedron.prmtop.gz",
            DATA / "octahedron.rst7.gz",
            "--minimize",
            20,
            "--pressure",
            1,
            "--steps",
            900,
            "--every",
            30,
        ]
        kinds = ("dcd", "xtc", "rst7", "csv")

        def outputs(name):
            return ["-o", f"{name}.dcd", "-o", f"{name}.xtc", "-o", f"{name}.rst7", "--log", f"{name}.csv"]

        self.run_molvolt(*job, *outputs("whole"))
        job += [*outputs("broken"), "--checkpoint", "run.checkpoint"]
        log = self.folder / "broken.csv.partial"
        for rows, blow, more in ((4, signal.SIGINT, []), (12, signal.SIGKILL, ["--resume"])):
            words = [MOLVOLT, *map(str, job), "--checkpoint-seconds", "0", *more]
            with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as run:
                while run.poll() is None and not (log.exists() and log.read_text().count("\n") > rows):
                    time.sleep(0.001)
                run.send_signal(blow)
            self.assertNotEqual(run.returncode, 0)
        self.assertIn("--seed was 1", self.run_molvolt(*job, "--resume", "--seed", 2, status=1).stderr)
        self.assertIn("--resume", self.run_molvolt(*job, status=2).stderr)
        self.run_molvolt(*job, "--resume")
        for kind in kinds:
            self.assertEqual(
                (self.folder / f"broken.{kind}").read_bytes(), (self.folder / f"whole.{kind}").read_bytes(), kind
            )
        energies = [
            self.json_of("energy", job[1], f"whole.{kind}", *frame)["energy"]["total"]
            for kind, frame in (("rst7", ()), ("dcd", ("--frame", 31)), ("xtc", ("--frame", 31)))
        ]
        self.assertAlmostEqual(energies[1], energies[0], delta=0.1)
        self.assertAlmostEqual(energies[2], energies[0], delta=60)  # XTC rounds to 0.01 Å

    def test_a_checkpoint_of_version_one_goes_on(self):
        for kind in ("checkpoint", "csv"):
            shutil.copy(DATA / f"version_1.{kind}", self.folder)
        job = ["md", DATA / "octahedron.prmtop.gz", DATA / "octahedron.rst7.gz", "--pressure", 1, "--every", 20]
        job += ["--log", "version_1.csv", "--checkpoint", "version_1.checkpoint", "--resume", "--steps"]
        log = (DATA / "version_1.csv").read_text()
        then = list(csv.DictReader(log.splitlines()))[-1]
        now = self.json_of(*job, 380)
        for key in ("potential", "temperature", "density"):
            self.assertAlmostEqual(now[key] / float(then[key]), 1, delta=1e-4)
        self.run_molvolt(*job, 400)
        self.assertEqual((self.folder / "version_1.csv").read_text().rsplit("\n400,")[0] + "\n", log)

    def test_ctrl_c_keeps_the_run_so_far(self):
        words = [MOLVOLT, "md", *VILLIN, "--steps", "1000000000", "--every", "1", "--log", "log.csv"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            self.wait_for_output(lambda: [run.pid], least_bytes=1)
            run.send_signal(signal.SIGINT)
            self.assertIn("so far is in log.csv", run.communicate()[1])
        self.assertGreater((self.folder / "log.csv").read_text().count("\n"), 10)

    def test_one_file_cannot_be_two_outputs_of_a_run(self):
        for flag in ("-o", "--log", "--checkpoint"):
            self.assertIn("a.dcd", self.run_molvolt("md", *VILLIN, "-o", "a.dcd", flag, "./a.dcd", status=2).stderr)

    def test_a_solvated_run_opens_again_with_the_same_flag(self):
        wet = ("--solvate", "--water-padding", 5)
        self.run_molvolt("md", *VILLIN, *wet, "--minimize", 50, "--steps", 20, "--every", 10, "-o", "wet.dcd")
        self.assertEqual(
            self.json_of("average", *VILLIN, "wet.dcd", *wet, "--sum", "box", "--spacing", 2, "-o", "m.dx")["frames"], 3
        )

    def test_a_run_in_four_point_water_is_known_by_its_model(self):
        wet = ("--solvate", "--water-padding", 5, "--water")
        self.run_molvolt("md", *VILLIN, *wet, "opc", "--minimize", 30, "--steps", 4, "-o", "wet.xtc", "-o", "wet.pdb")
        self.assertIn("solvated in OPC water", self.json_of("methods", *VILLIN, "wet.xtc", *wet, "opc")["methods"])
        self.assertIn(
            "give --water opc", self.run_molvolt("energy", *VILLIN, "wet.xtc", *wet, "tip4pew", status=1).stderr
        )
        alone = self.run_molvolt("prepare", "wet.pdb", "--keep", "all", "-o", "wet.pqr")
        self.assertIn("taken for TIP3P", alone.stderr + alone.stdout)
        self.assertNotIn("EPW", (self.folder / "wet.pqr").read_text())

    def write_bare_rna(self):
        """The heavy atoms of two strands, with a ligand that has no charges."""
        lines = gzip.decompress((DATA / "rna.pdb.gz").read_bytes()).decode().splitlines()
        lines = [line for line in lines if line.startswith(("ATOM", "HETATM", "TER")) and line[76:78] != " H"]
        lines.append("HETATM  999  S   UNL B 301     -20.000   0.000   0.000  1.00  0.00           S")
        (self.folder / "rna.pdb").write_text("\n".join(lines) + "\n")

    def test_a_bare_structure_is_prepared_and_what_is_left_out_is_named(self):
        self.write_bare_rna()
        self.assertNotIn("net_charge", self.json_of("info", "rna.pdb"))
        report = self.json_of("prepare", "rna.pdb", "-o", "rna.pqr")
        self.assertEqual((report["atoms"], report["net_charge"], report["disulfides"]), (254, -6, 0))
        self.assertEqual([(row["residue"], row["places"]) for row in report["left_out"]], [("UNL", ["B:301"])])
        (self.folder / "points").write_text("30 0 0\n")
        bare = self.run_molvolt("probe", "rna.pdb", "--points", "points", "--json")
        self.assertIn("left out UNL B:301", bare.stderr)
        charged = self.json_of("probe", "rna.pqr", "--points", "points")["frames"][0]["potential"][0]
        self.assertAlmostEqual(json.loads(bare.stdout)["frames"][0]["potential"][0] / charged, 1, delta=1e-3)
        self.assertIn("--prepare", self.run_molvolt("map", "rna.pqr", "--keep", "all", "-o", "a.dx", status=1).stderr)
        self.assertIn("no biological", self.run_molvolt("map", "--assembly", "rna.pdb", "-o", "a.dx", status=1).stderr)

    def test_md_of_a_bare_structure_writes_frames_that_open_with_it(self):
        self.write_bare_rna()
        outputs = ("-o", "run.dcd", "-o", "run.xtc", "-o", "end.pqr")
        done = self.run_molvolt("md", "rna.pdb", "--steps", 20, "--every", 10, *outputs)
        self.assertIn("cannot be simulated", done.stderr)
        (self.folder / "points").write_text("30 0 0\n")
        last = self.json_of("probe", "end.pqr", "--points", "points")["frames"][0]["potential"][0]
        for name in ("run.dcd", "run.xtc"):
            rows = list(
                csv.DictReader(self.run_molvolt("probe", "rna.pdb", name, "--points", "points").stdout.splitlines())
            )
            self.assertIn("using the first of 3 frames", self.run_molvolt("energy", "rna.pdb", name).stderr)
            self.assertEqual([row["frame"] for row in rows], ["1", "2", "3"])
            self.assertAlmostEqual(float(rows[2]["potential (kT/e)"]) / last, 1, delta=5e-3)

    def test_a_map_is_converted_described_and_probed(self):
        self.run_molvolt("map", DATA / "apbs_ion.dx.gz", "--units", "mV", "-o", "a.mrc")
        self.run_molvolt("map", "a.mrc", "-o", "a.cube")
        report = self.json_of("info", "a.cube")
        self.assertEqual((report["shape"], report["units"]), ([33, 33, 33], "kT/e"))
        self.assertLess(math.dist(report["peak"], (11, -5.5, 24.5)), 1e-4)
        (self.folder / "points").write_text("6 -5.5 24.5\n")
        reading = self.json_of("probe", "a.cube", "--points", "points", "--units", "kcal/mol/e")["frames"][0]
        self.assertAlmostEqual(reading["potential"][0], 332.06 / 78.5 / 5, delta=0.01)

    def test_bench(self):
        report = self.json_of("bench", "--random-atoms", 100, "--shape", 20, 30, 40, "--kernel", "all", env=NO_GPU)
        self.assertIsNone(report["ceiling"])
        kernels = [result["kernel"] for result in report["results"] if result["backend"] == "cpu"]
        self.assertEqual(kernels, ["scalar", "one-core", "block", "cyclic", "simd", "reference"])
        for result in report["results"]:
            self.assertAlmostEqual(result["seconds"] * result["evaluations_per_second"], 100 * 24000, delta=1e-3)
            self.assertTrue(0 < result["error"] < 2e-6)

    def test_later_runs_use_what_tune_found(self):
        job = ("--random-atoms", 50, "--shape", 16, 16, 16, "--backend", "cpu")
        tuned = self.json_of("tune", *job, "-o", "trials.csv")
        self.assertEqual(self.json_of("bench", *job)["results"][0]["launch"], tuned["launch"])
        self.assertEqual(self.json_of("bench", *job, "--block-size", 1024)["results"][0]["launch"]["block_size"], 1024)
        rows = list(csv.DictReader((self.folder / "trials.csv").read_text().splitlines()))
        self.assertEqual((len(rows), int(rows[0]["tile_atoms"])), (tuned["trials"], tuned["launch"]["tile_atoms"]))

    def test_the_lab_measures_what_it_can_and_says_what_it_cannot(self):
        self.run_molvolt("lab", "--spacing", 3, "--only", "ladder,threads,roofline", "-o", "lab.json", env=NO_GPU)
        found = json.loads((self.folder / "lab.json").read_text())["experiments"]
        self.assertGreater(found["ladder"]["rungs"][0]["seconds"], 0)
        self.assertEqual(found["threads"]["charts"][1]["series"][0]["y"][0], 1)
        self.assertIn("needs a CUDA device", found["roofline"]["summary"])

    def test_a_kernel_of_ones_own_is_verified_and_cannot_take_the_program_with_it(self):
        job = ("bench", "--random-atoms", 50, "--shape", 9, 10, 11, "--kernel-file", "mine.cu")
        if self.json_of(*job[:-2])["ceiling"] is None:
            self.skipTest("no GPU")
        template = (SAMPLES.parent / "my_kernel.cu").read_text()
        (self.folder / "mine.cu").write_text(template)
        self.assertLess(self.json_of(*job, "--model", "debye")["results"][0]["error"], 2e-6)
        for ending, message in (
            ("job.values[at] = totl;", "mine.cu:24: error"),
            ("job.values[at] = 1.01f * total;", "its map is wrong"),
            ("if (at > 5) job.values[at] = total;", "point 0 of"),
            ("job.values[at << 36] = total;", "the kernel failed"),
            ("while (clock64() > 0) __nanosleep(1000);", "did not finish"),
        ):
            (self.folder / "mine.cu").write_text(template.replace("job.values[at] = total;", ending))
            self.assertIn(message, self.run_molvolt(*job, status=1).stderr)

    def test_with_no_display_there_is_a_picture_or_a_pointer_to_render(self):
        self.assertIn("molvolt render", self.run_molvolt("pair.pqr", status=1).stderr)
        if (
            subprocess.run([MOLVOLT, "render", "--spacing", "8", "-o", self.folder / "a.png"], check=False).returncode
            == 3
        ):
            self.skipTest("no OpenGL driver")
        done = self.run_molvolt("pair.pqr", "--size", 321, 123, env={"MOLVOLT_PICTURE": "shown.png"})
        self.assertIn("shown.png", done.stdout)
        self.assertEqual(struct.unpack(">II", (self.folder / "shown.png").read_bytes()[16:24]), (321, 123))


if __name__ == "__main__":
    unittest.main()
