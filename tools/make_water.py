"""Converts Amber's box of liquid TIP3P water to assets/water_box.json."""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from parmed.amber import AmberOFFLibrary


def main(root: Path) -> None:
    warnings.simplefilter("ignore")  # about the library's other boxes
    box = AmberOFFLibrary.parse(str(Path(sys.prefix) / "dat/leap/lib/solvents.lib"))["TIP3PBOX"]
    side = float(box.box[0])
    rows = []
    for water in box:
        atoms = np.array([[atom.xx, atom.xy, atom.xz] for atom in water])
        inside = atoms - side * np.floor(atoms[0] / side)
        rows.append(json.dumps(inside.round(4).flatten().tolist(), separators=(",", ":")))
    (root / "assets/water_box.json").write_text(f'{{"side":{side},"waters":[\n' + ",\n".join(rows) + "\n]}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
