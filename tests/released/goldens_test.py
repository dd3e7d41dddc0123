"""Holds what the commands print and write to what a release did. MOLVOLT names the binary.

With --record, it writes the goldens instead. Only a released binary may do that.
"""

import json
import math
import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MOLVOLT = str(Path(os.environ.get("MOLVOLT", "build/molvolt")).resolve())
HERE = Path(__file__).resolve().parent
DATA = "apbs_ion.dx.gz octahedron.prmtop.gz octahedron.rst7.gz peptides.pdb.gz rna.dcd rna.pdb.gz rna.prmtop.gz"
INPUTS = [HERE.parent / "data" / name for name in [*DATA.split(), "version_1.molvolt"]] + [
    HERE.parents[1] / "assets/samples" / name for name in ("barnase.pqr.gz", "villin.prmtop.gz", "villin.rst7.gz")
]
WRITTEN_INPUTS = {
    "pair.pqr": "ATOM 1 NA NA 1 1.0 2.0 3.0 1.0 1.5\nATOM 2 CL CL 2 4.1 2.3 3.7 -0.5 2.0\n",
    "points.txt": "30 0 0\n-5 25 12.5\n",
}
WORDS = {"$CPU": "--backend cpu --threads 1", "$SMALL": "--shape 6 5 4 --spacing 7"}

# What differs from run to run, or from one processor to another.
VARYING = [
    (
        r'("(?:seconds|microseconds_per_step|ns_per_day|evaluations_per_second|points_per_thread)": ?)[-+.e\d]+',
        r"\g<1>0",
    ),
    (r'("(?:device|worker)": ?)"[^"]*"', r'\1""'),
    (r"(took|slabs? in|frames? in) [-+.e\d]+ s", r"\1 0 s"),
    (r"(?m)^[.\d]+ µs a step.*$", "0 µs a step"),
    (r"(?m)^molvolt: CPU, [^:]*:", "molvolt: CPU:"),
    (r"(?m)^.* % *, about \d+ s left\n", ""),
]
NUMBER = re.compile(r"([-+]?\d+\.\d*(?:[eE][-+]?\d+)?|[-+]?\d+[eE][-+]?\d+)")
# Single precision rounds differently with each instruction set, and dynamics amplifies that.
RELATIVE, ABSOLUTE = 2e-4, 2e-4


def blocks():
    text = re.sub(r"(?m)^#.*\n", "", (HERE / "commands.txt").read_text())
    return {name: lines.strip().splitlines() for name, lines in re.findall(r"(?ms)^\[(\w+)\]\n(.*?)(?=^\[|\Z)", text)}


def steadied(text, folder):
    for pattern, replacement in VARYING:
        text = re.sub(pattern, replacement, text)
    return text.replace(str(folder), "FOLDER").replace(MOLVOLT, "molvolt")


def run_block(commands):
    """Returns each command's status, output and notes, and the contents of the files that the block leaves."""
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as settings:
        folder = Path(name).resolve()
        for path in INPUTS:
            shutil.copy(path, folder)
        for file, text in WRITTEN_INPUTS.items():
            (folder / file).write_text(text)
        inputs = set(folder.iterdir())
        runs = []
        for command in commands:
            words = shlex.split(re.sub(r"\$\w+", lambda found: WORDS[found[0]], command))
            environment = os.environ | {"XDG_CONFIG_HOME": settings, "CUDA_VISIBLE_DEVICES": ""}
            done = subprocess.run([MOLVOLT, *words], cwd=folder, env=environment, capture_output=True, text=True)
            notes = steadied(done.stderr, folder).splitlines()
            runs.append((command, done.returncode, steadied(done.stdout, folder), notes))
        return runs, {path.name: contents_of(path, folder) for path in sorted(set(folder.iterdir()) - inputs)}


def contents_of(path, folder):
    data = path.read_bytes()
    if path.suffix == ".png":  # its pixels depend on the driver, so only its size and kind are held
        return data[:29]
    if path.suffix == ".checkpoint":  # its header says what a run is of, and the log shows that the rest was right
        header = json.loads(data[: data.index(b"\n")])
        return json.dumps({key: header[key] for key in ("format", "version", "subject", "step")}, indent=1).encode()
    return steadied(data.decode(), folder).encode() if path.suffix == ".molvolt" else data


def write_transcript(runs):
    return "".join(
        f"$ {command}\n{output}" + "".join(f"! {note}\n" for note in notes) + f"= {status}\n"
        for command, status, output, notes in runs
    )


def read_transcript(text):
    for command, body, status in re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)^= (\d+)\n", text):
        yield command, int(status), re.sub(r"(?m)^! .*\n", "", body), re.findall(r"(?m)^! (.*)$", body)


def is_close(got, expected, last_digit=0.0):
    return math.isclose(got, expected, rel_tol=RELATIVE, abs_tol=max(ABSOLUTE, 1.01 * last_digit))


def is_same_text(got, expected):
    """The words and whole numbers are the same, and the other numbers are close."""
    ours, theirs = NUMBER.split(got), NUMBER.split(expected)
    return [part.split() for part in ours[::2]] == [part.split() for part in theirs[::2]] and all(
        is_close(float(a), float(b), 0 if "e" in b.lower() else 10.0 ** -len(b.partition(".")[2]))
        for a, b in zip(ours[1::2], theirs[1::2])
    )


class Goldens(unittest.TestCase):
    maxDiff = None

    def assert_same_json(self, got, expected, place=""):
        if isinstance(expected, dict):
            self.assertEqual(sorted(got), sorted(expected), place)
            for key in expected:
                self.assert_same_json(got[key], expected[key], f"{place}/{key}")
        elif isinstance(expected, list):
            self.assertEqual(len(got), len(expected), place)
            for n, (ours, theirs) in enumerate(zip(got, expected)):
                self.assert_same_json(ours, theirs, f"{place}/{n}")
        elif isinstance(expected, float):
            self.assertTrue(is_close(got, expected), f"{place} is {got}, and was {expected}")
        else:
            self.assertEqual((type(got), got), (type(expected), expected), place)

    def assert_same_text(self, got, expected):
        if expected.startswith("{"):
            self.assert_same_json(json.loads(got), json.loads(expected))
        elif not is_same_text(got, expected):
            self.assertEqual(got, expected)

    def assert_same_bytes(self, got, expected):
        """Each four bytes are the same, or are floats that are close."""
        self.assertEqual(len(got), len(expected))
        start = expected.index(b"end_header\n") + 11 if expected.startswith(b"ply") else 0
        self.assertEqual(got[:start], expected[:start])
        for at in range(start, len(expected), 4):
            if (ours := got[at : at + 4]) != (theirs := expected[at : at + 4]):
                value, golden = struct.unpack("<2f", ours + theirs)
                self.assertTrue(abs(golden) > 1e-20 and is_close(value, golden), f"byte {at}")

    def check_block(self, name, commands):
        folder = HERE / "goldens" / name
        runs, files = run_block(commands)
        for run, golden in zip(runs, read_transcript((folder / "transcript.txt").read_text()), strict=True):
            with self.subTest(run[0]):
                self.assertEqual(run[:2], golden[:2], run[3])
                if name == "help":
                    self.assertEqual(run[2], golden[2])
                self.assert_same_text(run[2], golden[2])
                for note in golden[3]:  # a later molvolt may say more
                    self.assertTrue(any(is_same_text(said, note) for said in run[3]), f"{note!r} is not in {run[3]}")
        self.assertEqual(set(files) | {"transcript.txt"}, {path.name for path in folder.iterdir()})
        for file, data in files.items():
            with self.subTest(file):
                golden = (folder / file).read_bytes()
                if Path(file).suffix in (".dcd", ".glb", ".mrc", ".ply", ".png"):
                    self.assert_same_bytes(data, golden)
                else:
                    self.assert_same_text(data.decode(), golden.decode())


def record():
    for name, commands in blocks().items():
        folder = HERE / "goldens" / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        runs, files = run_block(commands)
        for file, data in (files | {"transcript.txt": write_transcript(runs).encode()}).items():
            (folder / file).write_bytes(data)


for block in blocks().items():
    setattr(Goldens, f"test_{block[0]}", lambda self, block=block: self.check_block(*block))

if __name__ == "__main__":
    record() if sys.argv[1:] == ["--record"] else unittest.main()
