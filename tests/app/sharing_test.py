"""The web page in Chromium, and the script in PyMOL. MOLVOLT names the binary, and PYMOL may name PyMOL."""

import base64
import fcntl
import json
import math
import os
import re
import shutil
import subprocess
import time
import unittest

from commands_test import SAMPLES
from picture_support import COMPLEX, Picture, PictureRunner, is_gold

# It would end a script, a string or a command in each of the three languages.
ODD_TEXT = """</script><img src=x onerror="document.body.id='ran'"> "'); quit; print(1)\\ %s Å"""
PYMOL = os.environ.get("PYMOL") or shutil.which("pymol")


class Chromium:
    """It is driven through a pipe, and can look up no host."""

    def __init__(self, folder):
        its_input, self.output = os.pipe()
        self.input, its_output = os.pipe()

        def connect():
            for number, end in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)], 3):
                os.dup2(end, number)

        flags = "headless no-sandbox remote-debugging-pipe disable-background-networking disable-component-update"
        flags += " no-first-run no-proxy-server use-angle=swiftshader enable-unsafe-swiftshader window-size=640,560"
        words = [f"--{flag}" for flag in flags.split()] + [
            f"--user-data-dir={folder}",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]
        self.process = subprocess.Popen(
            ["chromium", *words], preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL
        )
        os.close(its_input)
        os.close(its_output)
        self.count, self.unread, self.events, self.page = 0, b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.page = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Network.enable")
        self.call("Network.emulateNetworkConditions", offline=True, latency=0, downloadThroughput=0, uploadThroughput=0)

    def close(self):
        self.page = {}
        self.call("Browser.close")
        self.process.wait()
        os.close(self.input)
        os.close(self.output)

    def call(self, method, **parameters):
        self.count += 1
        os.write(
            self.output,
            json.dumps({"id": self.count, "method": method, "params": parameters} | self.page).encode() + b"\0",
        )
        while True:
            while b"\0" not in self.unread:
                assert (more := os.read(self.input, 1 << 20)), "Chromium has ended"
                self.unread += more
            text, _, self.unread = self.unread.partition(b"\0")
            if (message := json.loads(text)).get("id") == self.count:
                return message["result"]
            self.events.append(message)

    def value(self, code):
        return self.call("Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True)["result"].get(
            "value"
        )

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        deadline = time.monotonic() + 60
        while not self.value("document.body?.dataset.state") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert self.value("document.body.dataset.state") == "drawn", self.value("reading.textContent")

    def mouse(self, kind, right=0, **more):
        """At so many pixels to the right of the picture's middle. Returns what the page reads there."""
        left, top, width, height = self.value(
            "(box => [box.x, box.y, box.width, box.height])(stage.getBoundingClientRect())"
        )
        self.call("Input.dispatchMouseEvent", type=kind, x=left + width / 2 + right, y=top + height / 2, **more)
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return self.value("reading.textContent")

    def picture(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
        return Picture(path)


@unittest.skipUnless(shutil.which("chromium"), "this needs Chromium")
class WebPage(PictureRunner):
    def open(self, *words):
        self.run_molvolt("render", *words, "-o", "page.html")
        browser = Chromium(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.folder / "page.html")
        return browser

    def test_it_reads_out_the_potential_and_turns_and_zooms(self):
        self.write("two.pqr", "ATOM 1 NA NA 1 0 0 20 1.0 2.0\nATOM 2 CL CL 2 0 0 -20 -1.0 3.0\n")
        browser = self.open(
            "two.pqr", "--model", "debye", "--show", "surface", "--orient", "front", "--zoom", 0.25, "--orthographic"
        )

        def assert_reads(name, charge, radius):
            found = re.fullmatch(
                rf"1.4 Å outside the surface of {name}: ([+−][\d.]+) kT/e", browser.mouse("mouseMoved")
            )
            exact = 560.46 / 78.5 * charge * math.exp(-(radius + 1.4) / 7.85) / (radius + 1.4)  # Debye and Hückel's
            self.assertAlmostEqual(float(found[1].replace("−", "-")), exact, delta=0.03)

        assert_reads("NA of NA 1", 1, 2.27)  # Bondi's radii
        half_turn = math.pi / 4 * browser.value("stage.clientHeight")
        browser.mouse("mousePressed", -half_turn / 2, button="left", buttons=1, clickCount=1)
        browser.mouse("mouseMoved", half_turn / 2, button="left", buttons=1)
        browser.mouse("mouseReleased", half_turn / 2, button="left", clickCount=1)
        assert_reads("CL of CL 2", -1, 1.75)
        self.assertEqual(browser.mouse("mouseMoved", 70), "")
        for _ in range(10):
            browser.mouse("mouseWheel", deltaX=0, deltaY=-100)
        self.assertIn("CL of CL 2", browser.mouse("mouseMoved", 70))
        requests = [
            event["params"]["request"]["url"]
            for event in browser.events
            if event["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual(requests, [(self.folder / "page.html").as_uri()])

    def test_a_pocket_is_drawn_and_names_stay_text(self):
        label = 'ligand; text="' + ODD_TEXT.replace('"', '""') + '"'
        browser = self.open(
            self.write("<b>.pdb", COMPLEX), "--pocket", "ligand", "--spacing", 1, "--title", ODD_TEXT, "--label", label
        )
        self.assertGreater(len(browser.picture(self.folder / "shot.png").where(is_gold)), 1000)
        self.assertEqual(browser.value("[document.title, titles.querySelector('b').textContent]"), [ODD_TEXT] * 2)
        self.assertIn(ODD_TEXT, browser.value("[...document.querySelectorAll('text')].map(label => label.textContent)"))
        self.assertEqual(browser.value("[document.images.length, document.body.id]"), [0, ""])

    def test_a_small_protein_takes_under_three_megabytes(self):
        for flags in ((), ("--show", "surface,atoms")):
            self.run_molvolt("render", SAMPLES / "barnase.pqr.gz", *flags, "-o", "page.html")
            self.assertLess((self.folder / "page.html").stat().st_size, 3e6)


class Scripts(PictureRunner):
    def write_script(self, name):
        (self.folder / "other folder").mkdir()
        label = 'ligand; text="' + ODD_TEXT.replace('"', '""') + '"'
        self.words = (self.write("entry.pdb", COMPLEX), "--model", "debye", "--pocket", "ligand", "--no-slab")
        self.words += ("--zoom", 0.6, "--spacing", 0.7, "--range", 0.5)
        flags = ("--title", ODD_TEXT, "--label", label, "--size", 160, 120, "--background", "white", "--no-legend")
        self.run_molvolt("render", *self.words, *flags, "-o", path := self.folder / "other folder" / name)
        return path

    @unittest.skipUnless(PYMOL, "this needs PyMOL")
    def test_pymol_draws_the_same_picture_and_names_stay_text(self):
        script = self.write_script("it's; a.pml")
        self.write(
            "after.py",
            """import json
labels = []
cmd.iterate("molecule", "labels.append(label)", space={"labels": labels})
doubles = sum(bond.order == 2 for bond in cmd.get_model("layer_2").bond)
json.dump([cmd.get_title("molecule", 1), labels, doubles], open("seen.json", "w"))
cmd.hide("labels")
cmd.set("opaque_background", 1)
cmd.png("theirs.png", 160, 120, ray=1)
""",
        )
        shutil.copy(script, script.with_name("plain.pml"))  # PyMOL's command line cannot take the other name
        # Debian's PyMOL starts the first python3 on the PATH, which must be Debian's.
        done = subprocess.run(
            [PYMOL, "-ckq", script.with_name("plain.pml"), "after.py"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=True,
            env=os.environ | {"PATH": os.defpath},
        )
        self.assertNotRegex(done.stdout + done.stderr, "(?i)error(?!s=)|traceback")
        title, labels, doubles = json.loads(self.read("seen.json"))
        self.assertEqual((title, doubles), (ODD_TEXT, 13))  # vemurafenib has thirteen double bonds
        self.assertIn(ODD_TEXT, labels)
        ours, theirs = self.picture(*self.words), Picture(self.folder / "theirs.png")
        for test in (lambda *pixel: min(pixel) < 240, lambda red, green, blue: red > 1.15 * blue and red > 1.4 * green):
            here, there = set(ours.where(test)), set(theirs.where(test))
            self.assertGreater(len(here & there), 0.6 * len(here | there))

    def test_chimerax_gets_text_only_in_quotes(self):
        script = self.write_script("a.cxc")
        lines = script.read_text().splitlines()
        quoted = [re.search(r'text "((?:[^"\\]|\\.)*)" (?:xpos|color)', line) for line in lines if "quit" in line]
        self.assertEqual([re.sub(r"\\(.)", r"\1", found[1]) for found in quoted], [ODD_TEXT] * 2)
        for name in re.findall(r"(?m)^open (\S+)", script.read_text()):
            self.assertTrue((script.parent / name).is_file(), name)

    def test_chimerax_measures_no_pair_twice(self):
        flags = ("--show", "atoms", "--spacing", 3, "--distance", "name NA; name CL", "--distance", "name CL; name NA")
        self.run_molvolt("render", "pair.pqr", *flags, "-o", "a.cxc")
        self.assertEqual(self.read("a.cxc").count("\ndistance "), 1)

    def test_a_script_never_replaces_its_input(self):
        self.write("a-molvolt.pdb", COMPLEX)
        self.assertIn(
            "is an input", self.run_molvolt("render", "a-molvolt.pdb", "--spacing", 2, "-o", "a.pml", status=2).stderr
        )
        self.assertEqual(self.files(), ["a-molvolt.pdb", "pair.pqr"])


if __name__ == "__main__":
    unittest.main()
