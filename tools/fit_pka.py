"""Fits the weights of assets/pka_weights.json to measured pKa values, and cross-validates them by protein family.

usage: fit_pka.py MOLVOLT DATA [--write] [--rounds N] [--exact]

DATA is a folder of structures with an expected.json: a list of {"file", "sites"}, where each site has its "chain",
"number", "residue" and measured "pka". molvolt gives each site's terms, and a pKa's shift is their weighted sum. The
sites' interactions depend a little on the weights, so each round titrates again with the last one's. A weight is drawn
towards its prior, and large residuals count less than their squares. Cross-validation leaves out one family at a time;
--exact then titrates that family with the weights that were fitted without it.
"""

import argparse
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

WEIGHTS = Path(__file__).resolve().parents[1] / "assets/pka_weights.json"
# Homologues and variants of one protein. Any other structure is a family of its own.
FAMILIES = {
    "lysozyme": "2lzt 135l 1lz1",
    "T4 lysozyme": "2lzm 1l54",
    "thioredoxin": "1ert 2trx",
    "nuclease": "3bdc 1stn",
    "xylanase": "1xnb 1qh7",
    "protein G": "1pgb 1igd",
    "papain": "1ppn 1ppo",
}
CONTINUUM_TERMS = ("desolvation", "background", "interactions")
CONTINUUM_PRIOR, RIDGE, HUBER = 0.7, 0.3, 1.5


@dataclass
class Sites:
    """Each array has a row for each measured site."""

    names: list[str]  # of the terms
    terms: np.ndarray
    predicted: np.ndarray  # these two are shifts from the model compound's pKa
    measured: np.ndarray
    families: np.ndarray


def family_of(file: str) -> str:
    return next((name for name, members in FAMILIES.items() if file[:4].lower() in members.split()), file)


def titrated(molvolt: str, data: Path, case: dict[str, Any], weights: dict[str, Any]) -> list[dict[str, Any]]:
    """molvolt's report on each of the case's measured sites, with the measurement."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        file.write(json.dumps(weights))
        file.flush()
        words = [molvolt, "pka", str(data / case["file"]), "--weights", file.name, "--json"]
        report = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    found = {(site["chain"], site["number"], site["residue"]): site for site in report["sites"]}
    return [
        found[site["chain"], str(site["number"]), site["residue"]] | {"measured": site["pka"], "file": case["file"]}
        for site in case["sites"]
    ]


def as_sites(rows: list[dict[str, Any]]) -> Sites:
    names = sorted({name for row in rows for name in row["terms"]})
    return Sites(
        names,
        np.array([[row["terms"].get(name, 0) for name in names] for row in rows]),
        np.array([row["shift"] for row in rows]),
        np.array([row["measured"] - row["model_pka"] for row in rows]),
        np.array([family_of(row["file"]) for row in rows]),
    )


def fitted(sites: Sites, used: np.ndarray) -> np.ndarray:
    prior = np.array([CONTINUUM_PRIOR * name.startswith(CONTINUUM_TERMS) for name in sites.names])
    terms, wanted = sites.terms[used], sites.measured[used]
    weights = prior
    for _ in range(30):
        trusted = terms.T * np.minimum(1, HUBER / np.maximum(np.abs(terms @ weights - wanted), 1e-9))
        weights = np.linalg.solve(trusted @ terms + RIDGE * np.eye(len(prior)), trusted @ wanted + RIDGE * prior)
    return weights


def with_weights(start: dict[str, Any], sites: Sites, weights: np.ndarray) -> dict[str, Any]:
    return start | {"weights": dict(zip(sites.names, weights.round(3).tolist(), strict=True))}


def report(title: str, sites: Sites, predicted: np.ndarray) -> None:
    errors, is_shifted = predicted - sites.measured, np.abs(sites.measured) > 1
    on_all, on_shifted = (np.sqrt(np.mean(part**2)) for part in (errors, errors[is_shifted]))
    print(f"{title}: RMSE {on_all:.3f} on {len(errors)} sites, and {on_shifted:.3f} on {is_shifted.sum()} shifted ones")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("molvolt")
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--exact", action="store_true")
    options = parser.parse_args()
    cases = json.loads((options.data / "expected.json").read_text())

    def titrate_all(weights_of: dict[str, dict[str, Any]]) -> Sites:
        def one(case: dict[str, Any]) -> list[dict[str, Any]]:
            return titrated(options.molvolt, options.data, case, weights_of[family_of(case["file"])])

        with ThreadPoolExecutor(2) as pool:
            return as_sites([row for rows in pool.map(one, cases) for row in rows])

    families = sorted({family_of(case["file"]) for case in cases})
    weights = json.loads(WEIGHTS.read_text())
    for _ in range(options.rounds):
        sites = titrate_all(dict.fromkeys(families, weights))
        report("with this round's weights", sites, sites.predicted)
        weights = with_weights(weights, sites, fitted(sites, sites.families != ""))
    report("model compounds alone", sites, 0 * sites.measured)
    without = {family: fitted(sites, sites.families != family) for family in families}
    left_out = np.array([terms @ without[family] for terms, family in zip(sites.terms, sites.families, strict=True)])
    report("cross-validated, as sums of the terms", sites, left_out)
    if options.exact:
        again = titrate_all({family: with_weights(weights, sites, without[family]) for family in families})
        report("cross-validated, titrated again", again, again.predicted)
    text = json.dumps(weights, indent=2) + "\n"
    if options.write:
        WEIGHTS.write_text(text)
    print(text)


if __name__ == "__main__":
    main()
