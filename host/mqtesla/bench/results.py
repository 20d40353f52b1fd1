"""The benchmark's results, as `bench --json` saves them. docs/command-line.md lists the fields."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict

from mqtesla import files
from mqtesla.bench.estimates import Figure
from mqtesla.errors import InputError

Unit = Literal["instructions", "cycles", "random_words"]
UNITS: tuple[Unit, ...] = ("instructions", "cycles", "random_words")
MAX_FILE_BYTES = 64 << 20


class Ram(TypedDict):
    stack: int
    objects: int  # workspace and key
    static: int


class Row(TypedDict):
    """What the target cannot count is None. With an `error`, so is all that was not measured."""

    set: str
    order: int
    operation: str  # a key of tables.OPERATIONS
    target: str
    board: str
    driver: str | None
    clock_hz: int | None
    masks: str
    signatures: int  # calls measured
    attempts_mean: float | None
    attempts_expected: float | None
    instructions: Figure | None
    cycles: Figure | None
    random_words: Figure | None
    ram_bytes: int | None
    ram: Ram | None
    flash_bytes: int | None
    paper_instructions: float | None
    fits: bool
    error: str | None


class GadgetRow(TypedDict):
    """Costs are for one coefficient."""

    set: str
    order: int
    gadget: str
    instructions: float | None
    cycles: float | None
    random_words: float | None
    paper_instructions: int | None
    error: str | None


class ProfileLine(TypedDict):
    """A stage or a function, in one signing."""

    name: str
    calls: float
    instructions: float
    cycles: float
    cycles_with_callees: float | None  # None for a stage
    random_words: float


class Profile(TypedDict):
    set: str
    order: int
    signatures: int
    attempts_mean: float
    stages: list[ProfileLine]
    functions: list[ProfileLine]


class Results(TypedDict):
    meta: dict[str, Any]
    rows: list[Row]  # signing: one for each set and order
    other_rows: list[Row]
    gadgets: list[GadgetRow]
    profiles: list[Profile]


def expected(row: Row, unit: Unit) -> float | None:
    figure = row[unit]
    return figure["expected"] if figure else None


def to_json(results: Results) -> bytes:
    return (json.dumps(results, indent=2) + "\n").encode()


def to_csv(results: Results) -> bytes:
    """One line a row or gadget. A nested field's column is `outer_inner`."""
    gadgets = [{**row, "operation": "gadget"} for row in results["gadgets"]]
    lines = [dict(_cells(row)) for row in (*results["rows"], *results["other_rows"], *gadgets)]
    text = io.StringIO()
    writer = csv.DictWriter(text, list({name: None for line in lines for name in line}))
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().encode()


def _cells(fields: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}_")
        elif isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
            yield prefix + name, f"'{value}"  # else a spreadsheet runs it as a formula
        elif value is not None:
            yield prefix + name, value


def load(path: Path) -> Results:
    """Reads a saved file, and checks the fields that identify and size each row."""
    try:
        saved = json.loads(files.read(path, MAX_FILE_BYTES))
        results = Results(
            meta=dict(saved["meta"]),
            rows=list(saved["rows"]),
            other_rows=list(saved.get("other_rows", [])),
            gadgets=list(saved.get("gadgets", [])),
            profiles=[],
        )
        for row in (*results["rows"], *results["other_rows"]):
            row.setdefault("operation", "sign")
            _require(str, row["set"], row["operation"], row["target"])
            _require(int, row["order"])
            sizes = (row["ram_bytes"], row["flash_bytes"], *(expected(row, u) for u in UNITS))
            _require(int | float | None, *sizes)
        for gadget in results["gadgets"]:
            _require(str, gadget["set"], gadget["gadget"])
            _require(int, gadget["order"])
            _require(int | float | None, *(gadget[unit] for unit in UNITS))
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a result of `mqtesla bench --json`: {cause}") from error
    return results


def _require(kind: Any, *values: object) -> None:
    for value in values:
        if not isinstance(value, kind):
            raise ValueError(f"the value {value!r} has the wrong type")
