"""Drives the real window under Xvfb with the mouse and keys, and looks at the screen. MOLVOLT names the binary.

Controls are found by name, in the file that the window keeps for MOLVOLT_PLACES (docs/window.md). With no window
manager the window lies in the screen's corner, so its places are the screen's.
"""

import gzip
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from fetch_test import Mirror
from pdb_support import from_tleap, pdb_text
from picture_support import COMPLEX, Picture, is_gold

MOLVOLT = os.environ.get("MOLVOLT", "build/molvolt")
PATIENCE = 60  # seconds; only a failing test waits this long

# Parts of the picture, as shares of it: left, top, right, bottom.
MIDDLE = (0.075, 0.138, 0.931, 0.852)  # clear of the legend
LEFT = (0.075, 0.138, 0.47, 0.852)
BELOW_MESSAGES = (0.075, 0.345, 0.931, 0.852)
CLEAR_SPOT = (0.514, 0.035)  # the mouse here brings up no tooltip, and names no atom


class Window(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        server = self.start(
            "Xvfb",
            "-displayfd",
            1,
            "-screen",
            0,
            "1600x900x24",
            "-fbdir",
            self.folder,
            "-nolisten",
            "tcp",
            "-noreset",
            "-nocursor",
        )
        self.environment = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
        self.environment["XDG_CONFIG_HOME"] = self.environment["XDG_STATE_HOME"] = str(self.folder)
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        self.places_file = self.folder / "places.json"
        self.environment["MOLVOLT_PLACES"] = str(self.places_file)

    def start(self, *words, env=None):
        errors = self.enterContext(open(self.folder / "errors", "a"))
        process = self.enterContext(
            subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, stderr=errors, text=True, env=env)
        )
        self.addCleanup(process.terminate)
        return process

    def open_window(self, *files):
        self.places_file.unlink(missing_ok=True)  # of an earlier window
        self.window = self.start(MOLVOLT, *files, "--spacing", 1, "--arrangement", "race", env=self.environment)
        self.wait_for("the first picture", lambda: min(self.red_and_blue()) > 1000)
        self.move_away()
        return self.settled()

    def xdotool(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True, check=True
        ).stdout

    def places(self):
        return json.loads(self.places_file.read_text()) if self.places_file.exists() else {}

    def point_in(self, name, shares=(0.5, 0.5)):
        places = {}
        self.wait_for(f'"{name}"', lambda: places.update(self.places()) or name in places)
        self.assertEqual([repeated for repeated in places if repeated.endswith(" #2")], [], "names are ambiguous")
        left, top, right, bottom = places[name]
        return round(left + shares[0] * (right - left)), round(top + shares[1] * (bottom - top))

    def move_away(self):
        self.xdotool("mousemove", *self.point_in("picture", CLEAR_SPOT))

    def click(self, name, shares=(0.5, 0.5), times=1):
        def aim():  # a box that has just appeared may still move
            point = self.point_in(name, shares)
            self.xdotool("mousemove", *point, "sleep", 0.3)
            return point == self.point_in(name, shares)

        self.wait_for(f'"{name}" at rest', aim)
        if times == 1:
            self.xdotool("mousedown", 1, "sleep", 0.3, "mouseup", 1, "sleep", 0.3)
        else:
            self.settled()  # a slow drawing between the clicks would part them
            self.xdotool("click", "--repeat", times, "--delay", 40, 1, "sleep", 0.5)
        self.move_away()

    def drag(self, start, by):
        self.xdotool("mousemove", *start, "sleep", 0.5, "mousedown", 1, "sleep", 0.5)
        self.xdotool("mousemove", start[0] + by[0], start[1] + by[1], "sleep", 0.5, "mouseup", 1)

    def saved_scene(self):
        path = self.folder / "saved.molvolt"
        path.unlink(missing_ok=True)
        self.click("Save…")
        self.point_in("dialog/Save")
        self.xdotool("sleep", 0.5, "type", path)
        self.xdotool("sleep", 0.5, "key", "Return")
        self.wait_for("the scene's file", path.exists)
        return json.loads(path.read_text())

    def open_by_dialog(self, path):
        self.move_away()
        self.xdotool("keydown", "ctrl", "sleep", 0.3, "key", "o", "sleep", 0.3, "keyup", "ctrl", "sleep", 1)
        self.xdotool("type", path)
        self.xdotool("sleep", 1, "key", "Return")

    def pixels(self, part=MIDDLE):
        """Blue, green, red and a spare byte for each pixel, from the XWD file that Xvfb keeps."""
        (left, top), (right, bottom) = self.point_in("picture", part[:2]), self.point_in("picture", part[2:])
        screen = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", screen[:100])
        start, row = header[0] + 12 * header[19], header[12]
        return b"".join(screen[start + y * row + 4 * left : start + y * row + 4 * right] for y in range(top, bottom))

    def red_and_blue(self, part=MIDDLE):
        pixels = self.pixels(part)
        redness = [red - blue for blue, red in zip(pixels[0::16], pixels[2::16])]
        return sum(value > 60 for value in redness), sum(value < -60 for value in redness)

    def wait_for(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"never saw {what}\n{(self.folder / 'errors').read_text()}")
            time.sleep(0.1)

    def settled(self):
        recent = []

        def is_at_rest():
            recent.append("picture/refined" in self.places() and self.pixels())
            return recent[-1] and recent[-6:].count(recent[-1]) == 6

        self.wait_for("a picture at rest", is_at_rest)
        return recent[-1]

    def test_a_control_changes_the_picture_and_changes_it_back(self):
        first = self.open_window()
        _, blue = self.red_and_blue()
        self.click("Isosurfaces")
        self.wait_for("the isosurfaces go", lambda: self.red_and_blue()[1] < 0.8 * blue)
        self.click("Isosurfaces")
        self.wait_for("the isosurfaces return", lambda: self.pixels() == first)
        self.click("Model/vacuum")
        self.wait_for("another model's field", lambda: abs(self.red_and_blue()[1] - blue) > 0.1 * blue)
        self.click("Undo")
        self.wait_for("the first model again", lambda: self.pixels() == first)

    def test_the_poisson_boltzmann_model_follows_its_controls(self):
        first = self.open_window()
        self.click("Model/pb")
        self.wait_for("another model's field", lambda: self.pixels() != first)
        linear = self.settled()
        self.assertGreater(min(self.red_and_blue()), 100)
        self.click("Nonlinear")
        self.wait_for("the nonlinear field", lambda: self.pixels() != linear)
        self.assertIn("Solver/Sweeps/2", self.places())

    def test_a_part_is_dragged_put_back_and_scanned(self):
        self.window = self.start(
            MOLVOLT,
            "assets/samples/peptide_rna.pqr.gz",
            "--spacing",
            1,
            "--part",
            "nucleic",
            "--complementarity",
            "--show",
            "surface",
            env=self.environment,
        )
        self.click("mode/Measure")
        self.click("measure more/Binding")
        self.point_in("Binding/list/Contacts")
        self.wait_for("the part's surface", lambda: len(set(self.pixels())) > 100)
        self.move_away()
        first = self.settled()
        self.drag(self.point_in("picture", (0.55, 0.35)), by=(80, 0))
        self.move_away()
        self.wait_for("the part elsewhere", lambda: self.pixels() != first)
        self.click("Binding/Put back")
        self.wait_for("the part in its place", lambda: self.pixels() == first)
        self.click("measure more/Scan")
        self.click("Scan/Scan")
        self.click("Scan/variants/R7A")
        self.wait_for("the mutant's potential", lambda: self.red_and_blue()[0] > 1000)

    def test_the_ph_slider_turns_the_surface_from_blue_to_red(self):
        self.open_window()
        self.click("mode/Measure")
        self.click("measure more/pH")
        self.click("pH/Compute pKa values")
        self.xdotool("mousemove", *self.point_in("pH/pH", (0.05, 0.5)), "sleep", 0.5, "mousedown", 1)
        self.wait_for("a positive surface", lambda: self.red_and_blue()[1] > 20 * self.red_and_blue()[0] + 1000)
        self.xdotool("mousemove", *self.point_in("pH/pH", (0.95, 0.5)))
        self.wait_for("a negative surface", lambda: self.red_and_blue()[0] > 5 * self.red_and_blue()[1] + 1000)
        self.xdotool("mouseup", 1)
        self.click("pH/Standard")
        self.point_in("pH/Compute pKa values")

    def test_four_clicks_lead_from_a_raw_entry_to_its_pocket_figure(self):
        (self.folder / "entry.pdb").write_text(pdb_text(COMPLEX))
        self.window = self.start(
            "env", "-C", self.folder, Path(MOLVOLT).resolve(), "--spacing", 1, env=self.environment
        )
        self.click("Open…")
        self.point_in("dialog/files/entry.pdb")
        self.xdotool("sleep", 0.5, "type", "entry.pdb")
        self.xdotool("sleep", 0.5, "key", "Return")
        self.click("pocket/1")
        self.settled()  # the dialog's text takes the focus in its first drawings, which must not be slow ones
        self.click("Save a figure…")
        self.point_in("dialog/Save")
        self.settled()
        self.click("dialog/Save")
        self.wait_for("the figure", (self.folder / "entry.png").exists)
        self.assertEqual(struct.unpack(">II", (self.folder / "entry.png").read_bytes()[16:24]), (2400, 1800))
        scene = self.saved_scene()
        self.assertEqual((scene["field"]["model"], scene["picture"]["layers"][0]), ("pb", "surface: polymer"))
        self.assertEqual(scene["picture"]["hydrogen_bonds"], scene["picture"]["focus"])
        self.assertGreater(len(Picture(self.folder / "entry.png", most_rows=900).where(is_gold)), 5000)

    def test_the_sequence_focuses_and_a_label_is_dragged(self):
        (self.folder / "entry.pdb").write_text(pdb_text(COMPLEX))
        self.window = self.start(
            MOLVOLT, self.folder / "entry.pdb", "--spacing", 1, "--label", "resid 3; offset=0 0", env=self.environment
        )
        self.wait_for("the first picture", lambda: self.red_and_blue()[0] > 100)
        self.click("sequence", (4.5 / 11, 0.7), times=2)  # the D of A:XKDYX DRG
        self.assertIn('resname "ASP" and resid 3', self.saved_scene()["picture"]["focus"])
        self.drag(self.point_in("picture/label"), by=(85, -34))
        self.assertEqual(self.saved_scene()["picture"]["labels"], ["resid 3; offset=5 2"])

    def test_a_molecule_is_fetched_beside_the_first_and_both_arrangements_fit_a_laptop(self):
        subprocess.run(
            [MOLVOLT, "prepare", "smiles:CC(=O)[O-]", "-o", self.folder / "anion.cif"], check=True, capture_output=True
        )
        mirror = Mirror({"/download/1ACT.cif.gz": gzip.compress((self.folder / "anion.cif").read_bytes())})
        self.addCleanup(mirror.stop)
        self.environment |= mirror.environment | {"XDG_CACHE_HOME": str(self.folder)}
        (self.folder / "cation.pqr").write_text("ATOM 1 NA NA 1 0.0 0.0 0.0 1.0 2.0\n")
        self.window = self.start(
            MOLVOLT, self.folder / "cation.pqr", "--size", 1366, 768, "--range", 1, env=self.environment
        )
        self.click("Molecules")
        self.click("Add a molecule or a map…")
        self.xdotool("sleep", 0.5, "type", "pdb:1act")
        self.xdotool("sleep", 0.5, "key", "Return")
        self.wait_for(
            "blue beside red",
            lambda: self.red_and_blue()[0] > 300 and self.red_and_blue(LEFT)[0] == 0 < self.red_and_blue(LEFT)[1],
        )
        self.click("molecule 1/shown")
        self.wait_for("red alone", lambda: self.red_and_blue()[1] == 0)
        for name, least in (("Explore", 0.72), ("Race", 0.56)):
            self.click(f"arrangement/{name}")
            left, _, right, _ = self.places()["picture"]
            self.assertGreater((right - left) / 1366, least)

    def test_a_warning_offers_its_remedy(self):
        acid = [atom._replace(residue="ASP") if atom.residue == "ASH" else atom for atom in from_tleap("peptides")]
        (self.folder / "acid.pdb").write_text(pdb_text(atom for atom in acid if atom.number <= 4))
        first = self.open_window(self.folder / "acid.pdb")
        self.click("warning 1/Use ASH")
        self.wait_for("the warning go", lambda: "warning 1/Use ASH" not in self.places())
        self.wait_for("the neutral acid's field", lambda: self.pixels() != first)

    def test_the_first_window_fits_a_small_screen(self):
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, "1024x600x24", "-nolisten", "tcp")
        self.environment["DISPLAY"] = ":" + server.stdout.readline().strip()
        self.environment["WAYLAND_DISPLAY"] = "no-such-compositor"
        self.start(MOLVOLT, "--spacing", 2, env=self.environment)
        self.point_in("picture")
        window = self.xdotool("search", "--onlyvisible", "--class", "molvolt").split()[0]
        self.assertIn("1024x600", self.xdotool("getwindowgeometry", window))

    def test_controls_are_found_in_a_window_of_another_size(self):
        self.open_window()
        before = self.places()
        window = self.xdotool("search", "--onlyvisible", "--class", "molvolt").split()[0]
        self.xdotool("windowsize", window, 1000, 700)
        self.wait_for("a smaller picture", lambda: self.places()["picture"] != before["picture"])
        self.move_away()  # the slice's ring is drawn only while the mouse is over the picture
        first = self.settled()
        for name in ("Isosurfaces", "Auto-tune"):  # the old places would miss
            left, top, right, bottom = before[name]
            x, y = self.point_in(name)
            self.assertFalse(left <= x <= right and top <= y <= bottom, name)
        _, blue = self.red_and_blue()
        self.click("Isosurfaces")
        self.wait_for("the isosurfaces go", lambda: self.red_and_blue()[1] < 0.8 * blue)
        self.click("Undo")
        self.wait_for("the isosurfaces return", lambda: self.pixels() == first)
        self.click("mode/Measure")
        self.wait_for("the Measure pages", lambda: "measure/Probes" in self.places())
        self.assertNotIn("Auto-tune", self.places())

    def test_the_places_are_not_written_again_while_nothing_moves(self):
        self.open_window()
        written = self.places_file.stat().st_mtime_ns
        self.settled()
        self.assertEqual(self.places_file.stat().st_mtime_ns, written)

    def test_a_saved_scene_opens_to_the_same_picture(self):
        first = self.open_window()
        self.click("preset/Surface")
        self.wait_for("the surface", lambda: self.pixels() != first)
        self.xdotool("click", 4, "click", 4)  # nearer
        saved = self.settled()
        self.saved_scene()
        self.click("Undo")
        self.xdotool("click", 5)
        self.wait_for("another picture", lambda: self.pixels() != saved)
        self.open_by_dialog(self.folder / "saved.molvolt")
        self.wait_for("the saved picture", lambda: self.pixels() == saved)

    def test_after_a_crash_the_unsaved_scene_is_offered(self):
        first = self.open_window()
        self.click("preset/Surface")
        self.wait_for("the surface", lambda: self.pixels() != first)
        unsaved = self.settled()
        self.wait_for("the copy", lambda: any(self.folder.glob("molvolt/*/*.molvolt")))
        (copy,) = self.folder.glob("molvolt/*/*.molvolt")
        self.wait_for("the copy at rest", lambda: time.time() - copy.stat().st_mtime > 3)
        self.window.kill()
        self.wait_for("the window go", lambda: max(self.red_and_blue()) == 0)
        self.open_window()
        self.click("recovery/Open it")
        self.wait_for("the unsaved picture", lambda: self.pixels() == unsaved)
        self.wait_for("the old copy go", lambda: not copy.exists())

    def test_play_moves_the_field_and_reset_brings_it_back(self):
        first = self.open_window()
        self.click("Play")
        seen = set()
        self.wait_for("the field move", lambda: seen.add(self.pixels()) or len(seen) > 5)
        self.click("Reset")
        self.wait_for("the first picture again", lambda: self.pixels() == first)

    def test_dragging_turns_the_molecule(self):
        first = self.open_window()
        self.xdotool("mousemove", *self.point_in("picture", (0.4, 0.46)), "sleep", 0.3, "mousedown", 1, "sleep", 0.5)
        self.xdotool("mousemove", *self.point_in("picture", (0.62, 0.52)), "sleep", 0.5, "mouseup", 1)
        self.assertNotEqual(self.settled(), first)

    def test_a_bad_file_keeps_the_scene_and_a_good_one_replaces_it(self):
        self.open_window()
        scene = self.pixels(BELOW_MESSAGES)
        (self.folder / "bad.pqr").write_text("ATOM 1 CL CL 1 0.0 0.0\n")
        self.open_by_dialog(self.folder / "bad.pqr")
        self.wait_for("the message", lambda: "bad.pqr:1:" in (self.folder / "errors").read_text())
        self.wait_for("the old scene", lambda: self.pixels(BELOW_MESSAGES) == scene)

        (self.folder / "anion.pqr").write_text("ATOM 1 CL CL 1 0.0 0.0 0.0 -3.0 2.0\n")
        self.open_by_dialog(self.folder / "anion.pqr")
        self.wait_for("a field that is all red", lambda: self.red_and_blue()[0] > 1000 and self.red_and_blue()[1] == 0)

    def test_the_field_follows_a_trajectory_frame_by_frame(self):
        frames = (f"ATOM 1 NA NA 1 {x}.0 0.0 0.0 1.0 2.0\nATOM 2 CL CL 2 0.0 0.0 0.0 -1.0 2.0\nEND\n" for x in (6, -6))
        (self.folder / "pair.pqr").write_text("".join(frames))
        self.open_window(self.folder / "pair.pqr")
        self.assertGreater(*self.red_and_blue(LEFT))
        self.click("Trajectory/Next")
        self.wait_for("the poles change sides", lambda: self.red_and_blue(LEFT)[0] < self.red_and_blue(LEFT)[1])

    def test_auto_tune_remembers_what_it_finds(self):
        self.open_window()
        self.click("Auto-tune")
        self.wait_for("the tuning file", (self.folder / "molvolt/tuning.json").exists)

    def test_a_click_on_lab_does_not_go_on_to_the_button_that_takes_its_place(self):
        self.open_window()
        self.click("mode/Lab")
        self.wait_for("the lab", lambda: "lab/Ladder" in self.places())
        self.assertIn("Export JSON", self.places())  # Present has no such button

    def test_with_no_gpu_the_lecture_climbs_on_to_the_recorded_rungs(self):
        self.environment["CUDA_VISIBLE_DEVICES"] = ""
        self.window = self.start(MOLVOLT, "--spacing", 3, "--lab", "LADDER", "--present", env=self.environment)
        self.wait_for("the measured ladder", lambda: "ladder/simd" in self.places())
        self.assertNotIn("ladder/scatter", self.places())
        for _ in range(14):
            self.xdotool("key", "Right", "sleep", 0.2)
        self.wait_for("the recorded rungs", lambda: "ladder/gather" in self.places())
        self.click("lab/Race")
        self.wait_for("the recorded race", lambda: "Replay" in self.places())
        self.assertFalse([name for name in self.places() if "again" in name])  # the button that measures here
        self.click("lab groups/Card")
        self.wait_for("that group's pages", lambda: "lab/Tuning" in self.places())

    def test_the_shader_sum_runs_beside_the_window_with_no_egl_driver(self):
        self.environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(self.folder / "none.json")
        self.open_window("--backend", "gl")

    def test_a_timed_run_reports_what_it_drew(self):
        shot = self.folder / "shot.png"
        window = self.start(
            MOLVOLT, "--play", "--spacing", 2, "--quit-after", 4, "--screenshot", shot, "--json", env=self.environment
        )
        report = json.loads(window.communicate(timeout=PATIENCE)[0])
        self.assertTrue(0 < report["maps_per_second"] <= report["frames_per_second"])
        self.assertGreater(min(report["steps_per_second"], report["triangles"], report["slowest_frame_ms"]), 0)
        self.assertEqual(struct.unpack(">II", shot.read_bytes()[16:24]), (1600, 900))


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("skipped: this test needs Xvfb and xdotool")
        sys.exit(77)
    unittest.main()
