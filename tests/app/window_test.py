"""Drives the real window under Xvfb with the mouse and keys, and looks at the screen. MOLVOLT names the binary."""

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

MOLVOLT = os.environ.get("MOLVOLT", "build/molvolt")
PATIENCE = 60  # seconds; only a failing test waits this long

# Places in a window of the default size.
PLAY = (45, 89)
RESET = (205, 89)
AUTO_TUNE = (1300, 283)
NEXT_FRAME = (118, 114)
VACUUM = (150, 240)
ISOSURFACES = (20, 560)
UNDO = (157, 18)
SAVE = (110, 18)
SURFACE_PRESET = (160, 435)
RECOVER = (541, 132)
PICTURE = (400, 120, 1180, 740)  # left, top, right, bottom; clear of the legend and the panels
BELOW_MESSAGES = (400, 300, 1180, 740)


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

    def start(self, *words, env=None):
        errors = self.enterContext(open(self.folder / "errors", "a"))
        process = self.enterContext(
            subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, stderr=errors, text=True, env=env)
        )
        self.addCleanup(process.terminate)
        return process

    def open_window(self, *files):
        self.window = self.start(MOLVOLT, *files, "--spacing", 1, env=self.environment)
        self.wait_for("the first picture", lambda: min(self.red_and_blue()) > 1000)
        return self.settled()

    def xdotool(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True, check=True
        ).stdout

    def click(self, place):
        self.xdotool("mousemove", *place, "sleep", 0.3, "mousedown", 1, "sleep", 0.3, "mouseup", 1, "sleep", 0.3)
        self.xdotool("mousemove", 800, 30)  # away, or a tooltip would cover the picture

    def open_by_dialog(self, path):
        self.xdotool(
            "mousemove", 800, 30, "keydown", "ctrl", "sleep", 0.3, "key", "o", "sleep", 0.3, "keyup", "ctrl", "sleep", 1
        )
        self.xdotool("type", path)
        self.xdotool("sleep", 1, "key", "Return")

    def pixels(self, box=PICTURE):
        """Blue, green, red and a spare byte for each pixel, from the XWD file that Xvfb keeps."""
        screen = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", screen[:100])
        start, row = header[0] + 12 * header[19], header[12]
        left, top, right, bottom = box
        return b"".join(screen[start + y * row + 4 * left : start + y * row + 4 * right] for y in range(top, bottom))

    def red_and_blue(self, box=PICTURE):
        pixels = self.pixels(box)
        redness = [red - blue for blue, red in zip(pixels[0::16], pixels[2::16])]
        return sum(value > 60 for value in redness), sum(value < -60 for value in redness)

    def wait_for(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"never saw {what}\n{(self.folder / 'errors').read_text()}")
            time.sleep(0.1)

    def settled(self):
        recent = []
        self.wait_for("a picture at rest", lambda: recent.append(self.pixels()) or recent[-12:].count(recent[-1]) == 12)
        return recent[-1]

    def test_a_control_changes_the_picture_and_changes_it_back(self):
        first = self.open_window()
        _, blue = self.red_and_blue()
        self.click(ISOSURFACES)
        self.wait_for("the isosurfaces go", lambda: self.red_and_blue()[1] < 0.8 * blue)
        self.click(ISOSURFACES)
        self.wait_for("the isosurfaces return", lambda: self.pixels() == first)
        self.click(VACUUM)
        self.wait_for("another model's field", lambda: abs(self.red_and_blue()[1] - blue) > 0.1 * blue)
        self.click(UNDO)
        self.wait_for("the first model again", lambda: self.pixels() == first)

    def test_a_saved_scene_opens_to_the_same_picture(self):
        first = self.open_window()
        self.click(SURFACE_PRESET)
        self.wait_for("the surface", lambda: self.pixels() != first)
        self.xdotool("mousemove", 800, 30, "click", 4, "click", 4)  # nearer
        saved = self.settled()
        self.click(SAVE)
        self.xdotool("sleep", 1, "type", self.folder / "saved.molvolt")
        self.xdotool("sleep", 1, "key", "Return")
        self.wait_for("the scene's file", (self.folder / "saved.molvolt").exists)
        self.click(UNDO)
        self.xdotool("click", 5)
        self.wait_for("another picture", lambda: self.pixels() != saved)
        self.open_by_dialog(self.folder / "saved.molvolt")
        self.wait_for("the saved picture", lambda: self.pixels() == saved)

    def test_after_a_crash_the_unsaved_scene_is_offered(self):
        first = self.open_window()
        self.click(SURFACE_PRESET)
        self.wait_for("the surface", lambda: self.pixels() != first)
        unsaved = self.settled()
        self.wait_for("the copy", lambda: any(self.folder.glob("molvolt/*/*.molvolt")))
        (copy,) = self.folder.glob("molvolt/*/*.molvolt")
        self.wait_for("the copy at rest", lambda: time.time() - copy.stat().st_mtime > 3)
        self.window.kill()
        self.wait_for("the window go", lambda: max(self.red_and_blue()) == 0)
        self.open_window()
        self.click(RECOVER)
        self.wait_for("the unsaved picture", lambda: self.pixels() == unsaved)
        self.wait_for("the old copy go", lambda: not copy.exists())

    def test_play_moves_the_field_and_reset_brings_it_back(self):
        first = self.open_window()
        self.click(PLAY)
        seen = set()
        self.wait_for("the field move", lambda: seen.add(self.pixels()) or len(seen) > 5)
        self.click(RESET)
        self.wait_for("the first picture again", lambda: self.pixels() == first)

    def test_dragging_turns_the_molecule(self):
        first = self.open_window()
        self.xdotool(
            "mousemove",
            700,
            400,
            "sleep",
            0.3,
            "mousedown",
            1,
            "sleep",
            0.5,
            "mousemove",
            900,
            450,
            "sleep",
            0.5,
            "mouseup",
            1,
        )
        self.assertNotEqual(self.settled(), first)

    def test_a_bad_file_keeps_the_scene_and_a_good_one_replaces_it(self):
        self.open_window()
        scene = self.pixels(BELOW_MESSAGES)
        (self.folder / "bad.pqr").write_text("ATOM 1 CL CL 1 0.0 0.0\n")
        self.open_by_dialog(self.folder / "bad.pqr")
        self.wait_for("the message", lambda: "bad.pqr:1:" in (self.folder / "errors").read_text())
        self.wait_for("the old scene", lambda: self.pixels(BELOW_MESSAGES) == scene)

        (self.folder / "anion.pqr").write_text("ATOM 1 CL CL 1 0.0 0.0 0.0 -1.0 2.0\n")
        self.open_by_dialog(self.folder / "anion.pqr")
        self.wait_for("a field that is all red", lambda: self.red_and_blue()[0] > 1000 and self.red_and_blue()[1] == 0)

    def test_the_field_follows_a_trajectory_frame_by_frame(self):
        frames = (f"ATOM 1 NA NA 1 {x}.0 0.0 0.0 1.0 2.0\nATOM 2 CL CL 2 0.0 0.0 0.0 -1.0 2.0\nEND\n" for x in (6, -6))
        (self.folder / "pair.pqr").write_text("".join(frames))
        self.open_window(self.folder / "pair.pqr")
        left = (*PICTURE[:2], 760, PICTURE[3])
        self.assertGreater(*self.red_and_blue(left))
        self.click(NEXT_FRAME)
        self.wait_for("the poles change sides", lambda: self.red_and_blue(left)[0] < self.red_and_blue(left)[1])

    def test_auto_tune_remembers_what_it_finds(self):
        self.open_window()
        self.click(AUTO_TUNE)
        self.wait_for("the tuning file", (self.folder / "molvolt/tuning.json").exists)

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
