"""survey_components.py MOLVOLT named|shapes [COUNT]: prepares the dictionary's components from their ideal coordinates.

It takes those of C, H, N, O, S, P and halogens with 2 to 100 heavy atoms, or a seeded sample, without hydrogens.
named   keeps their names, and counts those that get a whole charge and all bonded terms.
shapes  calls each LIG and shuffles its atoms, and counts those that get the dictionary's bond orders.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from make_components import TABLE, Component, components
from rdkit import Chem

USUAL_ELEMENTS = {6, 7, 8, 9, 15, 16, 17, 35, 53}
IN_A_FILE, APART = 500, 90.0
COLUMNS = "group_PDB type_symbol label_atom_id label_comp_id label_asym_id label_seq_id Cartn_x Cartn_y Cartn_z"


def mmcif_of(batch: list[Component], is_named: bool) -> str:
    lines = ["data_survey", "loop_", *(f"_atom_site.{column}" for column in COLUMNS.split())]
    for number, component in enumerate(batch, 1):
        at = component.ideal - component.ideal.mean(axis=0) + APART * np.array(np.unravel_index(number, (8, 8, 8)))
        order = list(range(len(at)))
        if not is_named:
            random.Random(number).shuffle(order)
        for place, n in enumerate(order, 1):
            symbol = TABLE.GetElementSymbol(component.elements[n]).upper()
            names = f'"{component.names[n]}" {component.name}' if is_named else f"{symbol}{place} LIG"
            lines.append(f"HETATM {symbol} {names} C{number} {number} {at[n, 0]:.3f} {at[n, 1]:.3f} {at[n, 2]:.3f}")
    return "\n".join(lines) + "\n"


def prepared(molvolt: str, batch: list[Component], is_named: bool) -> Iterator[tuple[Component, Any, float]]:
    """Each component with its group in the report, or with why it has none; and its sum of partial charges."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.cif").write_text(mmcif_of(batch, is_named))
        words = [molvolt, "prepare", f"{folder}/in.cif", "-o", f"{folder}/out.pqr", "--json"]
        report = json.loads(subprocess.run(words, capture_output=True, check=True, timeout=600).stdout)
        sums: dict[int, float] = {}
        for fields in map(str.split, Path(folder, "out.pqr").read_text().splitlines()):
            if fields[0] in ("ATOM", "HETATM"):
                sums[int(fields[-6])] = sums.get(int(fields[-6]), 0) + float(fields[-2])
    found = {place: group for group in report.get("groups", []) for place in group["places"]}
    found |= {place: row["reason"] for row in report["left_out"] for place in row["places"]}
    for number, component in enumerate(batch, 1):
        yield component, found.get(f"C{number}:{number}", "it is taken for a standard residue"), sums.get(number, 0)


def signature(elements: list[int], hydrogens: list[int], bonds: list[tuple[int, int]], charge: int) -> tuple[str, int]:
    """The same for two molecules that differ only in protons on atoms other than carbon."""
    skeleton = Chem.RWMol()
    for element, count in zip(elements, hydrogens):
        atom = Chem.Atom(element)
        atom.SetIsotope(count + 1 if element == 6 else 0)
        atom.SetNoImplicit(True)
        skeleton.AddAtom(atom)
    for first, second in bonds:
        skeleton.AddBond(first, second, Chem.BondType.SINGLE)
    return Chem.MolToSmiles(skeleton), sum(hydrogens) - charge


def fault_of_shape(component: Component, smiles: str) -> str:
    molecule = Chem.MolFromSmiles(smiles, sanitize=False)
    molecule.UpdatePropertyCache(strict=False)
    ours = signature(
        [atom.GetAtomicNum() for atom in molecule.GetAtoms()],
        [atom.GetTotalNumHs() for atom in molecule.GetAtoms()],
        [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in molecule.GetBonds()],
        Chem.GetFormalCharge(molecule),
    )
    theirs = signature(
        component.elements, component.hydrogens, [b[:2] for b in component.bonds], sum(component.charges)
    )
    if molecule.GetNumBonds() != len(component.bonds):
        return "other atoms are bonded"
    if ours[1] != theirs[1]:
        return "too many double bonds" if ours[1] < theirs[1] else "too few double bonds"
    return "" if ours == theirs else "a double bond to carbon lies elsewhere"


def fault_of_name(group: dict[str, Any], total: float) -> str:
    if abs(total - group["charge"]) > 1e-3:
        return "its charge is not whole"
    return "Sage lacks a term" if "lacks" in group["terms_from"] else ""


def main(molvolt: str, is_named: bool, count: int | None) -> None:
    usable = [c for c in components() if set(c.elements) <= USUAL_ELEMENTS and 2 <= len(c.elements) <= 100]
    chosen = [c for c in usable if np.ptp(np.nan_to_num(c.ideal, nan=1e3)) < APART - 5 and np.ptp(c.ideal) > 0]
    print(f"{len(usable)} components, of which {len(chosen)} have ideal coordinates")
    chosen = random.Random(1).sample(chosen, count) if count else chosen
    faults: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}
    for start in range(0, len(chosen), IN_A_FILE):
        for component, group, total in prepared(molvolt, chosen[start : start + IN_A_FILE], is_named):
            if isinstance(group, str):
                fault = group
            else:
                fault = fault_of_name(group, total) if is_named else fault_of_shape(component, group["smiles"])
            faults[fault] += 1
            examples.setdefault(fault, []).append(component.name)
    for fault, number in faults.most_common():
        print(
            f"{100 * number / len(chosen):6.2f} % {number:6} {fault or 'right'}",
            *(examples[fault][:12] if fault else []),
        )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2] == "named", int(sys.argv[3]) if len(sys.argv) > 3 else None)
