"""Runs AmberTools' tleap."""

import subprocess
from pathlib import Path

PROTEIN, DNA, RNA, WATER = "protein.ff14SB", "DNA.OL15", "RNA.OL3", "water.tip3p"


def run_leap(force_fields: list[str], commands: list[str], work: Path) -> None:
    lines = [*(f"source leaprc.{name}" for name in force_fields), "set default PBRadii mbondi2", *commands, "quit"]
    (work / "leap.in").write_text("\n".join(lines) + "\n")
    subprocess.run(["tleap", "-f", "leap.in"], cwd=work, check=True, stdout=subprocess.DEVNULL)
