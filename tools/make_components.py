"""Packs the wwPDB's Chemical Component Dictionary, as Biotite ships it, into assets/chemistry/components.bin.

The file is a length of four bytes, an index of that length, and blocks. The index lists each block's first name and its
end. Index and blocks are MessagePack, and each block is compressed alone, so that a look-up unpacks only one.
"""

import struct
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
from biotite.structure.info import get_ccd
from rdkit import Chem

IN_A_BLOCK = 96
ORDERS = {"SING": 1, "DOUB": 2, "TRIP": 3}
TABLE = Chem.GetPeriodicTable()
ELEMENTS = {TABLE.GetElementSymbol(number).upper(): number for number in range(1, 119)} | {"D": 1}


@dataclass
class Component:
    """Its heavy atoms, each with its count of hydrogens."""

    name: str
    names: list[str]
    elements: list[int]
    charges: list[int]
    hydrogens: list[int]
    is_chiral: list[bool]
    bonds: list[tuple[int, int, int, bool]]  # two atoms, the order, and whether it is cis or trans
    ideal: np.ndarray  # NaN where the dictionary has none
    model: np.ndarray


def rows_by_component(category: Any, columns: list[str]) -> dict[str, list[Any]]:
    names = category["comp_id"].as_array()
    arrays = [category[c].as_array(float, np.nan) if "Cartn" in c else category[c].as_array(str) for c in columns]
    starts = np.flatnonzero(np.r_[True, names[1:] != names[:-1], True])
    return {str(names[start]): [array[start:end] for array in arrays] for start, end in zip(starts, starts[1:])}


def components() -> Iterator[Component]:
    places = [pattern.format(axis) for pattern in ("pdbx_model_Cartn_{}_ideal", "model_Cartn_{}") for axis in "xyz"]
    atoms = rows_by_component(
        get_ccd()["chem_comp_atom"], ["atom_id", "type_symbol", "charge", "pdbx_stereo_config", *places]
    )
    bonds = rows_by_component(
        get_ccd()["chem_comp_bond"], ["atom_id_1", "atom_id_2", "value_order", "pdbx_stereo_config"]
    )
    for name, (ids, symbols, charges, stereo, *axes) in sorted(atoms.items()):
        elements = [ELEMENTS.get(symbol.upper(), 0) for symbol in symbols.tolist()]
        heavy = [n for n, element in enumerate(elements) if element != 1]
        if not heavy or 0 in elements:
            continue
        index = {str(ids[n]): place for place, n in enumerate(heavy)}
        hydrogens, between = [0] * len(heavy), []
        for first, second, order, side in zip(*(column.tolist() for column in bonds.get(name, []))):
            ends = sorted(index[end] for end in (first, second) if end in index)
            if len(ends) == 2:
                between.append((ends[0], ends[1], ORDERS[order.upper()], side in ("E", "Z")))
            elif ends:
                hydrogens[ends[0]] += 1
        positions = np.array(axes).T[heavy]
        yield Component(
            name,
            list(index),
            [elements[n] for n in heavy],
            [int(charges[n]) if charges[n] not in "?." else 0 for n in heavy],
            hydrogens,
            [stereo[n] in ("R", "S") for n in heavy],
            sorted(between),
            positions[:, :3],
            positions[:, 3:],
        )


def packed(component: Component) -> list[Any]:
    """Handedness and sides are as compute/core/compound.hpp defines them."""
    at = component.model if np.isnan(component.ideal).any() else component.ideal
    partners: list[list[int]] = [[] for _ in component.names]
    for first, second, _, _ in component.bonds:
        partners[first].append(second)
        partners[second].append(first)

    def sign(value: float) -> int:
        return int(value > 0) - int(value < 0)

    def handedness(atom: int) -> int:
        is_centre = component.is_chiral[atom] and len(partners[atom]) >= 3
        return sign(np.linalg.det(np.nan_to_num(at[partners[atom][:3]] - at[atom]))) if is_centre else 0

    def side(first: int, second: int) -> int:
        arms = [[at[n] - at[end] for n in partners[end] if n not in (first, second)] for end in (first, second)]
        axis = at[second] - at[first]
        return sign(float(np.cross(axis, arms[0][0]) @ np.cross(axis, arms[1][0]))) if all(arms) else 0

    firsts = [bond[0] for bond in component.bonds]
    return [
        " ".join(component.names),
        component.elements,
        component.hydrogens,
        component.charges,
        [handedness(atom) for atom in range(len(partners))],
        [first - before for first, before in zip(firsts, [0, *firsts])],
        [second - first for first, second, _, _ in component.bonds],
        [order for _, _, order, _ in component.bonds],
        [side(first, second) if has_sides else 0 for first, second, _, has_sides in component.bonds],
    ]


def main(root: Path) -> None:
    rows = [(component.name, packed(component)) for component in components()]
    index, blocks = [], b""
    for start in range(0, len(rows), IN_A_BLOCK):
        block = rows[start : start + IN_A_BLOCK]
        # Column by column, since like values then lie together and pack smaller.
        columns = [[name for name, _ in block], *zip(*(row for _, row in block))]
        data = msgpack.packb(columns)
        blocks += zlib.compress(data, 9)
        index.append([block[0][0], len(blocks), len(data)])
    head = msgpack.packb(index)
    (root / "assets/chemistry/components.bin").write_bytes(struct.pack("<I", len(head)) + head + blocks)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
