"""Writes the tables of docs/leakage.md from docs/leakage.json. A campaign's folder renews that."""

import json
import sys
from collections import defaultdict
from pathlib import Path

import msgspec

from generate_figures import ROOT, TABLE, grid
from mqtesla.config import Config
from mqtesla.leakage import campaign_parts, results

SAVED = ROOT / "docs/leakage.json"
PAGE = ROOT / "docs/leakage.md"
BUILD = ("compiler", "flags", "float_abi", "portable", "masks", "seed", "image_sha256")
TESTS = {
    "gadgets": "gadgets and steps",
    "attempt": "the three parts of an attempt",
    "sign": "whole signing",
    "keygen": "whole key generation",
    "storage": "storing and loading a key",
    "yield": "whole calls with task switches",
    "bivariate": "bivariate",
}


class Case(msgspec.Struct, array_like=True):
    name: str
    verdict: str
    traces: int
    threshold: float
    largest_t: list[float]  # in each model


class Part(msgspec.Struct):
    name: str  # the set, and its plan if that is lean
    order: int
    scope: str
    build: dict[str, str | int | bool]
    cases: list[Case]


def name_of(part: campaign_parts.Part) -> str:
    return part.set + (", lean" if "lean" in part.words(Config()) else "")


def _read(part: campaign_parts.Part, folder: Path) -> Part:
    path = folder / f"{results.file_stem(part.words(Config()))}.json"
    fields = json.loads(path.read_bytes())
    cases = [
        Case(r.case, r.verdict, r.traces, r.threshold, [m.max_t for m in r.models.values()])
        for r in results.from_fields(fields)
    ]
    build = {key: fields["meta"][key] for key in BUILD}
    return Part(name_of(part), part.order, part.scope, build, cases)


def save(folder: Path) -> None:
    parts = [_read(part, folder) for part in campaign_parts.chosen(None)]
    SAVED.write_bytes(b"[\n" + b",\n".join(map(msgspec.json.encode, parts)) + b"\n]\n")


def load() -> list[Part]:
    return msgspec.json.decode(SAVED.read_bytes(), type=list[Part])


def _cell(cases: list[Case]) -> str:
    models = zip(*(case.largest_t for case in cases), strict=True)
    failed = sum(case.verdict != "pass" for case in cases)
    peaks = ", ".join(f"{max(model):.1f}" for model in models)
    return f"{peaks}: {failed} of {len(cases)} fail" if failed else peaks


def _table(parts: list[Part]) -> str:
    names = sorted({part.name for part in parts})
    found: dict[tuple[int, int], dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for part in parts:
        for case in part.cases:
            test = "attempt" if case.name.startswith("Attempt") else part.scope
            found[list(TESTS).index(test), part.order][part.name].append(case)
    rows = []
    for (place, order), of in sorted(found.items()):
        limits = [case.threshold for cases in of.values() for case in cases]
        span = " to ".join(dict.fromkeys(f"{limit:.1f}" for limit in (min(limits), max(limits))))
        cells = [_cell(of[name]) for name in names]
        rows.append([list(TESTS.values())[place], str(order), *cells, span])
    return grid(["test", "order", *names, "thresholds"], rows, 2)


def filled(page: str, parts: list[Part]) -> str:
    made = {
        "qtesla": _table([part for part in parts if not part.name.startswith("ML-DSA")]),
        "ml-dsa": _table([part for part in parts if part.name.startswith("ML-DSA")]),
    }
    return TABLE.sub(lambda found: found[1] + made[found[2]] + found[3], page)


if __name__ == "__main__":
    if sys.argv[1:]:
        save(Path(sys.argv[1]))
    PAGE.write_text(filled(PAGE.read_text(), load()))
