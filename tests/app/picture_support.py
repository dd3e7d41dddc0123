"""Reads the PNG files that molvolt writes, and makes the molecules that the tests of pictures draw."""

import struct
import zlib

from ligands_test import PEPTIDE, as_docked
from pdb_support import PdbRunner, heavy

# A raw entry: no hydrogens, no charges, and a drug whose bond orders must be found.
COMPLEX = [*heavy(PEPTIDE), *as_docked("vemurafenib", "DRG")]
PLAIN_LIGHT = ("--no-occlusion", "--no-shadows", "--no-silhouettes", "--no-depth-cue")


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


class Picture:
    """Its rows are lists of (red, green, blue), from the top."""

    def __init__(self, path, most_rows=None):
        data, at, self.chunks = path.read_bytes(), 8, {}
        while at < len(data):
            size, kind = struct.unpack(">I4s", data[at : at + 8])
            assert zlib.crc32(data[at + 4 : at + 8 + size]) == int.from_bytes(data[at + 8 + size : at + 12 + size])
            self.chunks[kind] = self.chunks.get(kind, b"") + data[at + 8 : at + 8 + size]
            at += 12 + size
        self.width, self.height, _, kind = struct.unpack(">IIBB", self.chunks[b"IHDR"][:10])
        step, lines = (4 if kind == 6 else 3), zlib.decompress(self.chunks[b"IDAT"])
        stride = 1 + step * self.width
        self.rows, above = [], [0] * (stride + step)
        for start in range(0, len(lines), stride)[:most_rows]:
            method, row = lines[start], [0] * step + list(lines[start + 1 : start + stride])
            for n in range(step, len(row) if method else 0):
                left, up = row[n - step], above[n]
                guess = paeth(left, up, above[n - step]) if method == 4 else (0, left, up, (left + up) // 2)[method]
                row[n] = (row[n] + guess) % 256
            self.rows.append(list(zip(row[step::step], row[step + 1 :: step], row[step + 2 :: step], strict=True)))
            above = row

    def where(self, test):
        return [(x, y) for y, row in enumerate(self.rows) for x, pixel in enumerate(row) if test(*pixel)]

    def pixels(self):
        return [pixel for row in self.rows for pixel in row]


def difference(first, second):
    """The mean over two lists of pixels, in steps of 255."""
    return sum(abs(a - b) for pair in zip(first, second, strict=True) for a, b in zip(*pair, strict=True)) / (
        3 * len(first)
    )


def is_gold(red, green, blue):
    return red > 120 and 0.65 * red < green < 0.9 * red and blue < 0.45 * red


def is_drawn(*pixel):
    return min(pixel) < 250


class PictureRunner(PdbRunner):
    def picture(self, *words, size=(160, 120), legend=False):
        flags = ("--size", *size, "--background", "white", *(() if legend else ("--no-legend",)))
        self.said = self.run_molvolt("render", *words, *flags, "--backend", "cpu", "-o", "out.png").stderr
        return Picture(self.folder / "out.png")
