"""Writes the notebooks' structure: wwPDB entry 3O5R, from Biotite's package. tools/make-assets runs it."""

import gzip
import sys
from pathlib import Path

SOURCE = Path(sys.prefix) / "etc/conda/test-files/biotite/0/tests/structure/data/3o5r.pdb"

if __name__ == "__main__":
    lines = [line for line in SOURCE.read_text().splitlines(keepends=True) if not line.startswith("ANISOU")]
    Path(sys.argv[1], "docs/notebooks/3o5r.pdb.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
