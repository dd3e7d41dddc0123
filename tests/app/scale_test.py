"""Methods, several devices and real MPI ranks, as a user would run them. MPIEXEC names mpirun."""

import array
import os
import signal
import struct
import subprocess
import unittest
from pathlib import Path

from commands_test import DATA, MOLVOLT, VILLIN, Runner

MPIEXEC = os.environ.get("MPIEXEC")
RNA = [DATA / "rna.prmtop.gz", DATA / "rna.xtc"]
CPU = ["--backend", "cpu"]
GRID = ["--shape", 70, 30, 45]
LONG = [*VILLIN, *CPU, "--kernel", "scalar", "--shape", 400, 200, 200, "-o", "old.mrc"]


def mpi_command(ranks, *words):
    launcher = [MPIEXEC, "--allow-run-as-root", "--oversubscribe", "--mca", "plm_rsh_agent", "false", "-n", ranks]
    return list(map(str, [*launcher, MOLVOLT + "-mpi", *words]))


class Scale(Runner):
    def contents(self, name):
        return (self.folder / name).read_bytes()

    def values(self, name):
        return array.array("f", self.contents(name)[1024:])

    def assert_close(self, name, other, tolerance):
        got, exact = self.values(name), self.values(other)
        self.assertEqual(len(got), len(exact))
        self.assertLess(max(abs(a - b) / (1 + abs(b)) for a, b in zip(got, exact)), tolerance)


class Methods(Scale):
    def test_auto_says_which_it_took_and_its_error(self):
        self.assertEqual(self.json_of("map", "pair.pqr", "-o", "a.mrc")["method"], "direct")
        done = self.run_molvolt("map", *RNA[:1], DATA / "rna.ncrst", *CPU, "--spacing", 0.4, "-o", "a.mrc")
        self.assertRegex(done.stdout, r"the multilevel sum, with an error of \d\.\de-05 on sample points")

    def test_a_finer_accuracy_is_met_or_summed_directly(self):
        command = ["map", *VILLIN, *GRID, "--method", "multilevel", "-o", "a.mrc", "--accuracy"]
        for accuracy, method in ((3e-3, "multilevel"), (2e-5, "multilevel"), (1e-7, "direct")):
            report = self.json_of(*command, accuracy)
            self.assertEqual(report["method"], method)
            self.assertLess(report["error"], max(accuracy, 5e-6))
        self.assertIn("cannot meet", self.run_molvolt(*command, 1e-7).stderr)

    def test_other_commands_and_a_pipe_fall_back_too(self):
        far = [*VILLIN, "--model", "debye", "--method", "multilevel", "--origin", 400, 0, 0, "--shape", 9, 9, 9]
        self.assertIn("direct Coulomb summation", self.json_of("methods", *far)["methods"])
        self.assertEqual(self.json_of("histogram", *far)["method"], "direct")
        self.assertIn("cannot meet", self.run_molvolt("histogram", *far).stderr)
        self.run_molvolt("map", *far, "-o", "file.dx")
        (self.folder / "pipe.dx").symlink_to("/dev/stdout")
        piped = self.run_molvolt("map", *far, "-o", "pipe.dx").stdout
        self.assertTrue(piped.startswith(self.contents("file.dx").decode()))

    def test_the_error_does_not_depend_on_the_workers(self):
        command = ["map", *VILLIN, *GRID, "--method", "multilevel", "-o", "a.mrc", "--devices"]
        self.assertAlmostEqual(*(self.json_of(*command, team)["error"] for team in ("cpu", "cpu,cpu,cpu")), places=12)

    def test_a_kernel_is_for_the_direct_sum(self):
        command = ["map", *VILLIN, *GRID, *CPU, "--kernel", "simd", "-o", "a.mrc"]
        self.assertEqual(self.json_of(*command)["method"], "direct")
        self.assertIn("--method direct", self.run_molvolt(*command, "--method", "multilevel", status=2).stderr)

    def test_bench_sets_the_multilevel_sum_beside_the_direct_one(self):
        report = self.json_of("bench", "--random-atoms", 2000, "--shape", 40, 40, 40, "--method", "multilevel")
        for result in report["results"]:
            self.assertEqual((result["method"], result["estimated"]), ("multilevel", False))
            self.assertLess(result["error"], 2e-4)
            self.assertGreater(result["direct_seconds"], 0)

    def test_the_methods_text_names_the_method(self):
        self.assertIn("multilevel summation", self.json_of("methods", *VILLIN, "--method", "multilevel")["methods"])
        self.assertIn("direct Coulomb summation", self.json_of("methods", "pair.pqr")["methods"])

    def test_a_streamed_mrc_header_has_the_figures_of_its_values(self):
        self.run_molvolt("map", *VILLIN, *GRID, "--devices", "cpu,cpu", "-o", "a.mrc")
        values = self.values("a.mrc")
        least, most, mean = struct.unpack_from("<3f", self.contents("a.mrc"), 76)
        self.assertEqual((least, most), (min(values), max(values)))
        self.assertAlmostEqual(mean, sum(values) / len(values), delta=1e-4)

    def test_a_signal_or_a_kill_leaves_only_the_old_file(self):
        (self.folder / "old.mrc").write_text("old")
        for number in (signal.SIGINT, signal.SIGKILL):
            with subprocess.Popen([MOLVOLT, "map", *map(str, LONG)], cwd=self.folder) as process:
                self.wait_for_output(lambda process=process: [process.pid])
                process.send_signal(number)
            self.assertEqual((self.files(), self.contents("old.mrc")), (["old.mrc", "pair.pqr"], b"old"))


class Shared(Scale):
    """What workers give is compared with what one process gives."""

    def check_map(self, run):
        for method, name in (("direct", "a.dx"), ("multilevel", "a.dx"), ("multilevel", "a.mrc")):
            command = ["map", *VILLIN, *GRID, "--method", method, "-o"]
            self.run_molvolt(*command, "one" + name, *CPU)
            run(*command, name)
            self.assertTrue(self.contents(name)[1024:] == self.contents("one" + name)[1024:], (method, name))

    def check_frames(self, run):
        for prefix, runner in (("one", lambda *words: self.run_molvolt(*words, *CPU)), ("", run)):
            runner("average", *RNA, "--spacing", 2, "-o", prefix + "mean.mrc", "--deviation", prefix + "sd.mrc")
            runner("probe", *RNA, "--at", "name P", "-o", prefix + "at.csv", "--shares", prefix + "shares.csv")
        for name in ("mean.mrc", "sd.mrc"):
            self.assert_close(name, "one" + name, 1e-6)
        for name in ("at.csv", "shares.csv"):
            self.assertEqual(self.contents(name), self.contents("one" + name))


class Devices(Shared):
    def test_each_partition_gives_one_devices_results(self):
        for partition in ("block", "cyclic", "dynamic"):
            flags = ["--devices", "cpu,cpu,cpu", "--partition", partition]
            for check in (self.check_map, self.check_frames):
                check(lambda *words, flags=flags: self.run_molvolt(*words, *flags))

    def test_a_bad_list_is_refused(self):
        command = ["map", "pair.pqr", "-o", "a.dx", "--devices"]
        self.assertIn('"gpu" is not', self.run_molvolt(*command, "cpu,gpu", status=2).stderr)
        self.assertIn("cuda back end cannot run", self.run_molvolt(*command, "cpu,63", status=1).stderr)
        self.run_molvolt(*command, "cpu", *CPU, status=2)


@unittest.skipUnless(MPIEXEC, "molvolt-mpi is not built")
class Cluster(Shared):
    def start(self, ranks, *words):
        return subprocess.Popen(
            mpi_command(ranks, *words),
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run_ranks(self, ranks, *words, status=0):
        with self.start(ranks, *words) as job:
            output, errors = job.communicate(timeout=120)
        self.assertEqual(job.returncode, status, errors)
        return output, errors

    def test_ranks_share_the_reading_of_a_large_file(self):
        lines = (
            f"ATOM {n + 1:7} C{n % 5} ALA A {n // 5:6} {n % 47:16.3f} {n // 47 % 47:8.3f} {n // 2209:8.3f} "
            f"{n % 3 - 1:7.4f} 1.8200\n"
            for n in range(100_000)
        )
        (self.folder / "large.pqr").write_text("".join(lines))
        command = ["map", "large.pqr", "--spacing", 4, "--method", "multilevel", *CPU, "-o"]
        self.run_molvolt(*command, "one.cube")
        self.run_ranks(3, *command, "three.cube")
        self.assertTrue(self.contents("one.cube") == self.contents("three.cube"))

    def test_one_two_and_three_ranks_give_one_processs_results(self):
        for ranks, partition in ((1, "cyclic"), (2, "block"), (3, "dynamic")):
            flags = [*CPU, "--partition", partition]
            for check in (self.check_map, self.check_frames):
                check(lambda *words, ranks=ranks, flags=flags: self.run_ranks(ranks, *words, *flags))

    def test_ranks_share_the_frames_of_a_solvation_energy(self):
        command = ["solvation", *RNA, *CPU, "--spacing", 1, "-o"]
        self.run_molvolt(*command, "one.csv")
        self.run_ranks(2, *command, "two.csv")
        self.assertEqual(self.contents("one.csv"), self.contents("two.csv"))

    def test_ranks_send_a_pipe_the_whole_map(self):
        command = ["map", *VILLIN, *GRID, *CPU, "--method", "multilevel", "-o"]
        self.run_molvolt(*command, "one.dx")
        (self.folder / "pipe.dx").symlink_to("/dev/stdout")
        piped, _ = self.run_ranks(3, *command, "pipe.dx", "--partition", "cyclic")
        self.assertTrue(piped.startswith(self.contents("one.dx").decode()))

    def test_only_rank_zero_speaks(self):
        output, errors = self.run_ranks(3, "map", *VILLIN, *GRID, "--partition", "cyclic", "-o", "a.dx", "--json")
        self.assertEqual(output.count('"shape"'), 1)
        self.assertEqual(errors.count("molvolt: rank 2, "), 1)

    def test_a_failing_rank_ends_the_job_with_its_reason(self):
        (self.folder / "old.mrc").write_text("old")
        words = ["map", *CPU, "-o", "old.mrc"]
        _, errors = self.run_ranks(1, *words, "pair.pqr", ":", "-n", 1, MOLVOLT + "-mpi", *words, "gone.pqr", status=1)
        self.assertIn("molvolt: rank 1: gone.pqr", errors)
        self.assertEqual((self.files(), self.contents("old.mrc")), (["old.mrc", "pair.pqr"], b"old"))

    def test_a_killed_rank_leaves_the_old_output_whole(self):
        (self.folder / "old.mrc").write_text("old")
        for victim in (0, 2):
            with self.start(3, "map", *LONG) as job:
                children = Path(f"/proc/{job.pid}/task/{job.pid}/children")
                self.wait_for_output(lambda children=children: children.read_text().split())
                os.kill(int(children.read_text().split()[victim]), signal.SIGKILL)
                job.communicate(timeout=60)
            self.assertNotEqual(job.returncode, 0)
            self.assertEqual((self.files(), self.contents("old.mrc")), (["old.mrc", "pair.pqr"], b"old"))

    def test_other_commands_are_refused(self):
        self.assertIn(
            "runs map, average, probe, solvation, binding and batch", self.run_ranks(2, "info", "pair.pqr", status=2)[1]
        )


if __name__ == "__main__":
    unittest.main()
