"""Has other programs write one capped peptide in their formats, as test data."""

import gzip
import os
import sys
from pathlib import Path

import MDAnalysis
from biotite.structure.io import pdb, pdbx

FIRST_RESIDUE, LAST_RESIDUE = 28, 34


def write_binary_cif(source: Path, target: Path) -> None:
    with gzip.open(source, "rt") as text:
        atoms = pdb.PDBFile.read(text).get_structure(model=1)
    atoms.chain_id[:] = "A"
    file = pdbx.BinaryCIFFile()
    pdbx.set_structure(file, atoms[(atoms.res_id >= FIRST_RESIDUE) & (atoms.res_id <= LAST_RESIDUE)])
    pdbx.compress(file).write(target)


def write_cards_and_pdbqt(data: Path) -> None:
    universe = MDAnalysis.Universe(data / "peptides.prmtop.gz", data / "peptides.pdb.gz", topology_format="PRMTOP")
    universe.atoms.types = universe.atoms.elements
    peptide = universe.select_atoms(f"resid {FIRST_RESIDUE}:{LAST_RESIDUE}")
    peptide.write(data / "capped.crd")
    peptide.write(data / "capped_wide.crd", extended=True)
    peptide.write(data / "capped.pdbqt")


if __name__ == "__main__":
    os.chdir(sys.argv[1])  # MDAnalysis writes its input's path into the titles
    folder = Path("tests/data")
    write_binary_cif(folder / "peptides.pdb.gz", folder / "capped.bcif")
    write_cards_and_pdbqt(folder)
