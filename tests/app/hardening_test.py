"""Limits, damaged stores and failing devices, and the commands that help with them."""

import base64
import functools
import gzip
import json
import os
import random
import resource
import struct
import subprocess
import time
import unittest
import zlib

from commands_test import DATA, MOLVOLT, NO_GPU, SAMPLES, SANITIZED, VILLIN, Runner

FAULT = os.environ.get("MOLVOLT_GPU_FAULT")
BOX = [DATA / "octahedron.prmtop.gz", DATA / "octahedron.rst7.gz"]
ATOM = b"ATOM      1  CA  ALA A   1       1.000   2.000   3.000  1.00  1.00\n"


@functools.cache
def has_gpu():
    return (
        subprocess.run([MOLVOLT, "energy", *VILLIN, "--backend", "cuda"], capture_output=True, check=False).returncode
        == 0
    )


def write_repeated(path, head, block, times):
    """One gzip stream, made without packing it all. The checksum is left wrong: no reader should get that far."""

    def packed(data):
        packer = zlib.compressobj(wbits=-15)
        return packer.compress(data) + packer.flush(zlib.Z_FULL_FLUSH)

    size = (len(head) + len(block) * times) % 2**32
    path.write_bytes(gzip.compress(b"")[:10] + packed(head) + packed(block) * times + struct.pack("<HII", 3, 0, size))


def past_the_limits(folder):
    """Makes the files. Gives each command, with the words that must refuse it."""
    write_repeated(folder / "atoms.pqr.gz", b"", ATOM * 10_001, 1000)
    write_repeated(folder / "atoms.pdb.gz", b"", ATOM * 10_001, 1000)
    write_repeated(folder / "atoms.cif.gz", b"data_a\nloop_\n_atom_site.group_PDB\n", ATOM * 10_001, 1000)
    protein = gzip.decompress((SAMPLES / "barnase.pqr.gz").read_bytes()).splitlines(True)
    write_repeated(folder / "proteins.pqr.gz", b"", b"".join(line for line in protein if line[:4] == b"ATOM"), 5800)
    write_repeated(folder / "large.pqr.gz", b"", (b"REMARK" + b" " * 1017 + b"\n") * 1024, 4200)
    write_repeated(folder / "larger.cif.gz", b"data_a\n", (b"#" + b" " * 62 + b"\n") * 16384, 6000)
    write_repeated(folder / "line.pqr.gz", b"", b"A" * 2**20, 2000)
    with open(folder / "atoms.pqr", "wb") as plain:
        plain.writelines([ATOM * 10_001] * 1000)
    texts = {
        "atoms.gro": "title\n10000001\n    1NA      NA    1   0.100   0.200   0.300\n",
        "atoms.mol2": "@<TRIPOS>MOLECULE\nname\n10000001 0\n",
        "atoms.psf": "PSF\n\n10000001 !NATOM\n",
        "points.dx": "object 1 class gridpositions counts 2000 2000 2000\norigin 0 0 0\n"
        "delta 1 0 0\ndelta 0 1 0\ndelta 0 0 1\nobject 3 class array data follows\n1 2 3\n",
        "deep.molvolt": "[" * 1_000_000,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    yield from (
        (["info", f"atoms.{kind}"], "10000000") for kind in ("pqr", "pqr.gz", "pdb.gz", "cif.gz", "gro", "mol2", "psf")
    )
    yield ["info", "proteins.pqr.gz"], "10000000"
    yield ["info", "large.pqr.gz"], "limit of 4 GiB"
    yield ["info", "larger.cif.gz"], "limit of 4 GiB"
    yield ["info", "line.pqr.gz"], "limit of 65536 bytes"
    yield ["info", "points.dx"], "2147483648"
    yield ["map", "pair.pqr", "--backend", "cpu", "--shape", 10**5, 10**5, 10**5, "-o", "a.mrc"], "would fit"
    yield ["histogram", "pair.pqr", "--backend", "cpu", "--spacing", 0.002], "would fit"
    yield ["render", "deep.molvolt", "-o", "a.png"], "nested too deeply"
    yield ["select", "pair.pqr", "-s", "(" * 2000 + "all" + ")" * 2000], "nested more than"
    yield ["select", "pair.pqr", "-s", "not " * 1000 + "all"], "nested more than"
    yield ["select", "pair.pqr", "-s", "(" * 100_000], "characters at most"


def run_capped(folder, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    command = [MOLVOLT, *map(str, words)]
    return subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, check=False)


class Limits(Runner):
    @unittest.skipIf(SANITIZED, "a sanitizer needs more address space")
    def test_what_is_past_a_limit_is_refused_within_a_gigabyte(self):
        for words, refusal in past_the_limits(self.folder):
            with self.subTest(words[:2]):
                done = run_capped(self.folder, words)
                self.assertIn(done.returncode, (1, 2))
                self.assertIn(refusal, done.stderr)

    def test_a_file_that_starts_by_packing_well_is_not_taken_for_a_large_one(self):
        noise = base64.encodebytes(random.Random(1).randbytes(9 << 20)).replace(b"\n", b"\nREMARK ")
        text = (b"REMARK" + b" " * 1017 + b"\n") * 40_000 + b"REMARK " + noise + b"\n" + ATOM
        (self.folder / "good.pqr.gz").write_bytes(gzip.compress(text, 4))
        self.assertEqual(self.json_of("info", "good.pqr.gz")["atoms"], 1)


class Stores(Runner):
    def test_damaged_tuning_is_named_and_kept(self):
        (self.config / "molvolt").mkdir()
        (self.config / "molvolt/tuning.json").write_text('{"format": "molvolt tun')
        self.assertIn("damaged", self.run_molvolt("map", "pair.pqr", "-o", "a.dx").stderr)
        settings = next(row for row in self.json_of("doctor")["checks"] if row["subject"] == "Settings")
        self.assertFalse(settings["ok"])
        self.run_molvolt("tune", "pair.pqr", "--shape", 8, 8, 8)
        self.assertEqual((self.config / "molvolt/tuning.unreadable.json").read_text(), '{"format": "molvolt tun')

    def test_every_kind_of_output_survives_a_full_disk_and_a_folder_that_is_none(self):
        def fill_the_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        coarse = ["--backend", "cpu", "--spacing", 2]
        for name, words in {
            "a.mrc": ["map", *VILLIN, *coarse, "-o"],
            "a.pdb": ["prepare", DATA / "rna.pdb.gz", "-o"],
            "a.glb": ["surface", *VILLIN, *coarse, "-o"],
            "a.csv": ["histogram", *VILLIN, *coarse, "-o"],
            "a.dcd": ["md", *VILLIN, "--backend", "cpu", "--steps", 2, "--every", 1, "-o"],
            "a.png": ["render", *VILLIN, *coarse, "--size", 64, 64, "-o"],
            "a.molvolt": ["render", *VILLIN, *coarse, "-o"],
        }.items():
            with self.subTest(name):
                (self.folder / name).write_text("precious")
                done = self.run_molvolt(*words, name, status=1, before=fill_the_disk)
                self.assertIn(f"{name}: cannot be written", done.stderr)
                self.assertEqual((self.folder / name).read_text(), "precious")
                self.assertIn("cannot be written", self.run_molvolt(*words, f"pair.pqr/{name}", status=1).stderr)


class Help(Runner):
    def test_the_doctor_has_advice_for_each_fault(self):
        without = NO_GPU | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json", "XDG_STATE_HOME": f"{self.folder}/pair.pqr"}
        without["XDG_CACHE_HOME"] = str(self.folder)
        checks = {row["subject"]: row for row in self.json_of("doctor", env=without)["checks"]}
        self.assertTrue(checks["CPU"]["ok"])
        for subject, words in (("GPU", "580"), ("Pictures", "Mesa"), ("Window", "render"), ("Recovery", "XDG_STATE")):
            self.assertFalse(checks[subject]["ok"])
            self.assertIn(words, checks[subject]["advice"])

    def test_bash_completes_commands_flags_and_choices(self):
        (self.folder / "script").write_text(self.run_molvolt("completion").stdout)
        ask = 'source ./script; COMP_WORDS=(molvolt "$@"); COMP_CWORD=$#; _molvolt; echo "${COMPREPLY[@]}"'
        for typed, offered in (
            ("hi", "histogram"),
            ("p", "probe pka prepare pair.pqr"),
            ("map --mo", "--model"),
            ("map a.pqr --model d", "distance debye"),
            ("a.pqr --qui", "--quit-after"),
        ):
            done = subprocess.run(
                ["bash", "-c", ask, "-", *typed.split()], cwd=self.folder, capture_output=True, check=True
            )
            self.assertEqual(done.stdout.decode().strip(), offered)


class OnAGpu(Runner):
    def setUp(self):
        if not has_gpu():
            self.skipTest("there is no GPU")
        super().setUp()

    def test_without_cufft_a_box_has_the_same_forces_and_runs(self):
        hidden = {"LD_PRELOAD": os.environ["MOLVOLT_NO_CUFFT"]}
        done = self.run_molvolt("energy", *BOX, "--json", env=hidden)
        self.assertIn("cuFFT (libcufft.so.12) was not found", done.stderr)
        for got, usual in zip(json.loads(done.stdout)["forces"], self.json_of("energy", *BOX)["forces"], strict=True):
            self.assertLess(max(abs(a - b) for a, b in zip(got, usual)), 1e-2)
        self.assertGreater(self.json_of("md", *BOX, "--minimize", 100, "--steps", 200, env=hidden)["ns_per_day"], 0)

    def fault_in(self, *words):
        sign = self.folder / "now"
        env = os.environ | {"LD_PRELOAD": FAULT, "MOLVOLT_FAULT_ON": str(sign), "XDG_STATE_HOME": str(self.config)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([MOLVOLT, *map(str, words)], cwd=self.folder, env=env, **pipes) as process:
            time.sleep(3)
            sign.touch()
            output, errors = process.communicate(timeout=60)
        self.assertIn("the GPU has failed", errors)
        return process.returncode, output

    def test_a_fault_ends_a_run_and_leaves_its_checkpoint(self):
        run = ["md", *VILLIN, "--checkpoint", "run", "--checkpoint-seconds", 0.2, "--log", "log.csv", "--steps"]
        (self.folder / "log.csv").write_text("precious")
        self.assertEqual(self.fault_in(*run, 10**9)[0], 1)
        self.assertEqual((self.folder / "log.csv").read_text(), "precious")
        self.run_molvolt(*run, 300_000, "--resume")

    @unittest.skipUnless("DISPLAY" in os.environ, "there is no display")
    def test_after_a_fault_the_window_goes_on_with_the_cpu(self):
        status, output = self.fault_in("--play", "--quit-after", 6, "--json")
        self.assertEqual(status, 0)
        self.assertFalse(json.loads(output)["interop"])
        self.assertGreater(json.loads(output)["frames_per_second"], 0)


if __name__ == "__main__":
    unittest.main()
