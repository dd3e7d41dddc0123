"""monkey.py SECONDS [SEED]: seeded random clicks, drags, keys, loads and resizes in the real window.

It needs xdotool and a DISPLAY of 1600 × 900 or more that nobody else uses, as `xvfb-run` gives. MOLVOLT names the
binary. Now and then it opens the first scene again and notes the memory. It fails if molvolt ends, stops answering, or
holds a fifth more in the last third of the run than in the middle one.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands_test import DATA, MOLVOLT, PAIR, SAMPLES

KEYS = ["space", "Escape", "Escape", "Return", "Left", "Right", "Home", "F5", "Tab", "ctrl+z", "ctrl+y", "ctrl+s"]
# None of these can name a file outside the monkey's folder.
WORDS = ["0", "-1", "3", "1e30", "nan", "0,5", "resid 3-9", "not (", "name CA", "within 4 of resid 2", "%s%n", "A12G"]
FILES = ["villin.prmtop.gz", "barnase.pqr.gz", "peptide_rna.pqr.gz", "rna.pdb.gz", "rna.xtc", "dna.pdb.gz", "pair.pqr"]
FILES += ["apbs_ion.dx.gz", "octahedron.prmtop.gz", "cmap.prmtop.gz", "cut.pqr", "cut.molvolt", "absent.pdb"]
FILES += ["opc.prmtop.gz", "lone_pairs.prmtop.gz"]


class Monkey:
    def __init__(self, top, seed):
        self.random = random.Random(seed)
        self.folder = top.joinpath(*"a" * 40)  # too deep for the file dialog to be clicked out of
        for source in (SAMPLES, DATA):
            shutil.copytree(source, self.folder, dirs_exist_ok=True)
        for name, text in {"pair.pqr": PAIR, "cut.pqr": PAIR[:50], "cut.molvolt": '{"format": "molv'}.items():
            (self.folder / name).write_text(text)
        self.first = self.folder / "1.molvolt"
        subprocess.run([MOLVOLT, "render", "--spacing", "1", "-o", self.first], check=True, capture_output=True)
        shutil.copy(DATA / "rna.pdb.gz", self.folder / "2.pdb.gz")
        self.errors = top / "errors"
        with self.errors.open("w") as errors:
            own = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"], str(self.folder))
            own |= dict.fromkeys(["MOLVOLT_PDB_SERVER", "MOLVOLT_ALPHAFOLD_SERVER"], "none")  # so nothing is fetched
            self.process = subprocess.Popen([MOLVOLT, self.first], cwd=self.folder, env=os.environ | own, stderr=errors)
        self.window = self.do("search", "--sync", "--onlyvisible", "--class", "molvolt").split()[0]
        self.size = (1600, 900)

    def do(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], capture_output=True, text=True, timeout=60, check=False
        ).stdout

    def place(self):
        width, height = self.size
        left, right = self.random.choice([(0, 0.2), (0, 0.2), (0.74, 1), (0.74, 1), (0, 1)])
        depth = self.random.choice([0.12, 0.5, 1, 1])  # the modes and the tabs are at the top
        return int(self.random.uniform(left, right) * width), int(self.random.uniform(0, depth) * height)

    def press(self, chord):
        self.do("keydown", chord, "sleep", 0.1, "keyup", chord, "sleep", 0.05)

    def click(self):
        self.do("mousemove", *self.place(), "sleep", 0.06, "mousedown", 1, "sleep", 0.08, "mouseup", 1)

    def drag(self):
        button = self.random.choice([1, 1, 2, 3])
        self.do("mousemove", *self.place(), "sleep", 0.06, "mousedown", button, "sleep", 0.1)
        self.do("mousemove", *self.place(), "sleep", 0.1, "mouseup", button)

    def scroll(self):
        self.do("mousemove", *self.place(), "click", "--repeat", 4, "--delay", 20, self.random.choice([4, 5]))

    def key(self):
        self.press(self.random.choice(KEYS))

    def type(self):
        self.do("keydown", "ctrl")
        self.click()
        self.do("keyup", "ctrl", "type", "--", self.random.choice(WORDS))
        self.press("Return")

    def resize(self, size=None):
        self.size = size or self.random.choice(
            [(1600, 900), (self.random.randint(1, 1600), self.random.randint(1, 900))]
        )
        self.do("windowsize", self.window, *self.size)

    def load(self, name=None):
        self.do("mousemove", self.size[0] // 2, self.size[1] - 5)
        for key in ("Escape", "Escape", "ctrl+o"):
            self.press(key)
        self.do(
            "sleep", 0.6, "type", "    ~/" + (name or self.random.choice(FILES))
        )  # a slow frame eats the first letters
        self.do("sleep", 0.5)
        self.press("Return")

    def show(self, name, title):
        for _ in range(10):
            self.load(name)
            for _ in range(30):
                self.require(True, "")
                time.sleep(0.4)
                if title in self.do("getwindowname", self.window):
                    return
        self.require(False, "molvolt has stopped answering")

    def megabytes_at_rest(self):
        self.resize((1600, 900))
        self.show("2.pdb.gz", "2.pdb")
        self.show(self.first.name, "Villin")
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20

    def require(self, condition, fault):
        if self.process.poll() is not None:
            condition, fault = False, f"molvolt ended with {self.process.returncode}"
        if not condition:
            sys.exit(f"{self.errors.read_text(errors='replace')[-2000:]}\n{fault}")

    def play(self, seconds):
        actions = {
            self.click: 60,
            self.drag: 12,
            self.scroll: 6,
            self.key: 10,
            self.type: 6,
            self.resize: 1,
            self.load: 3,
        }
        start, count, memory = time.monotonic(), 0, []
        while (gone := time.monotonic() - start) < seconds:
            self.random.choices(list(actions), list(actions.values()))[0]()
            count += 1
            self.require(True, "")
            if gone > len(memory) * max(seconds / 30, 20):
                memory.append(self.megabytes_at_rest())
                print(f"{gone:.0f} s: {memory[-1]} MB", file=sys.stderr)
        print(f"{count} actions in {seconds} s; MB at rest: {memory}")
        third = max(len(memory) // 3, 1)
        self.require(
            statistics.median(memory[-third:]) <= 1.2 * statistics.median(memory[-2 * third : -third] or memory),
            "the memory grows",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        monkey = Monkey(Path(folder), int(sys.argv[2]) if len(sys.argv) > 2 else 1)
        try:
            monkey.play(int(sys.argv[1]))
        finally:
            monkey.process.kill()
            lines = monkey.errors.read_text(errors="replace").replace(f"{monkey.folder}/", "").splitlines()
            print(*sorted(set(lines)), sep="\n", file=sys.stderr)
