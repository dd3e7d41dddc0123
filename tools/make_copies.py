"""Writes a large structure for the benchmarks: copies of a PQR file's molecule on a cubic lattice.

The output is PQR, or mmCIF with no hydrogens and no charges if its name ends in .cif.
"""

import argparse
import gzip
import itertools
import math
from pathlib import Path

CIF_COLUMNS = "group_PDB id type_symbol label_atom_id label_comp_id label_asym_id auth_seq_id Cartn_x Cartn_y Cartn_z"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("molecule", type=Path)
    parser.add_argument("atoms", type=int, help="at least so many, with hydrogens")
    parser.add_argument("output", type=Path)
    parser.add_argument("--density", type=float, default=0.06, help="atoms in a cubic Å; copies may overlap")
    options = parser.parse_args()

    with (gzip.open if options.molecule.suffix == ".gz" else open)(options.molecule, "rt") as lines:
        rows = [line.split() for line in lines if line.startswith(("ATOM", "HETATM"))]
    copies = math.ceil(options.atoms / len(rows))
    side = math.ceil(copies ** (1 / 3) - 1e-9)
    pitch = (len(rows) / options.density) ** (1 / 3)
    as_cif = options.output.suffix == ".cif"
    serials = itertools.count(1)
    with options.output.open("w") as out:
        if as_cif:
            out.write("data_copies\nloop_\n" + "".join(f"_atom_site.{name}\n" for name in CIF_COLUMNS.split()))
        for copy, cell in enumerate(itertools.islice(itertools.product(range(side), repeat=3), copies)):
            for _, _, name, residue, *_, number, x, y, z, charge, radius in rows:
                place = " ".join(f"{float(at) + pitch * n:.3f}" for at, n in zip((x, y, z), cell))
                element = name.lstrip("0123456789")[0]
                if not as_cif:
                    out.write(f"ATOM {next(serials)} {name} {residue} {number} {place} {charge} {radius}\n")
                elif element != "H":
                    out.write(f"ATOM {next(serials)} {element} {name} {residue} C{copy} {number} {place}\n")


if __name__ == "__main__":
    main()
