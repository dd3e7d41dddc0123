"""Holds the includes to the layers of docs/architecture.md, so that dependencies run one way."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A folder may include only from itself and from those before it.
LAYERS = [
    "assets",
    *(f"compute/{name}" for name in ("core", "platform", "chemistry", "chemistry/rdkit", "io", "topology", "prepare")),
    *(f"compute/{name}" for name in ("physics", "ops", "cpu", "cuda")),
    *(
        f"compute/{name}"
        for name in ("device", "user", "field", "dynamics", "analysis", "titration", "parallel", "bench")
    ),
    *(f"engine/{name}" for name in ("input", "pipeline", "settings", "output", "stored", "live", "operations")),
    "engine/commands",
    *("render", "render/gl_sum", "render/interop"),
    *("app/panels", "app/gui", "app/drawing"),
    *("library", "library/python"),
    *("app/cli", "app/mpi", "app"),
]

# Only these folders may include a header that starts so.
OWNERS = {
    r"unistd|dlfcn|fcntl|poll|sched|spawn|glob|csignal|signal|sys/": ("compute/platform",),
    r"glad/|EGL/|GLFW/|imgui|implot": ("render", "app/panels", "app/gui"),
    r"GraphMol/": ("compute/chemistry/rdkit",),
    r"CLI/": ("app/cli",),
    r"nanobind/": ("library/python",),
    r"mpi\.h": ("app/mpi",),
}


def includes():
    for layer in LAYERS:
        for path in sorted((ROOT / layer).iterdir()):
            if path.suffix in (".cpp", ".hpp", ".cu", ".cuh", ".inc"):
                for header in re.findall(r'(?m)^#include [<"](.*)[>"]', path.read_text()):
                    yield layer, f"{layer}/{path.name}", header


class Layers(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        folders = (path for top in ("app", "compute", "engine", "render") for path in (ROOT / top).rglob("*.[ch]pp"))
        self.assertLessEqual({str(path.parent.relative_to(ROOT)) for path in folders}, set(LAYERS))

    def test_no_folder_includes_from_a_later_one(self):
        for layer, file, header in includes():
            with self.subTest(file):
                self.assertNotIn(str(Path(header).parent), LAYERS[LAYERS.index(layer) + 1 :])

    def test_system_libraries_stay_in_their_folders(self):
        for layer, file, header in includes():
            for start, owners in OWNERS.items():
                with self.subTest(file):
                    self.assertTrue(not re.match(start, header) or layer.startswith(owners), header)

    def test_commands_reach_computations_only_through_the_engine(self):
        closed = r"compute/(physics|ops|cpu|cuda|field|dynamics|analysis|titration|prepare)/|engine/pipeline/"
        for layer, file, header in includes():
            with self.subTest(file):
                self.assertFalse(layer == "app/cli" and re.match(closed, header), header)


if __name__ == "__main__":
    unittest.main()
