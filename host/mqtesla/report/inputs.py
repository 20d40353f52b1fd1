"""Reads and checks the files of results, and groups the benchmark's by where they ran."""

import json
import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from mqtesla import files
from mqtesla.bench.results import MAX_FILE_BYTES, GadgetRow, Profile, Results, Row
from mqtesla.config import ORDERS
from mqtesla.errors import InputError
from mqtesla.leakage.results import Result

LONGEST_TEXT = 300
LARGEST_NUMBER = 1e15
# Runs that agree in all of these measured the same code in the same place.
SETUP_FIELDS = ("target", "board", "clock_mhz", "masks", "build", "compiler", "flags", "commit")

Item = TypeVar("Item")


@dataclass
class Source:
    """One file. Its `meta` is text, whatever the file held."""

    name: str
    meta: dict[str, str]


@dataclass
class Setup:
    """The benchmark's results for one build of the code on one target."""

    sources: list[Source] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    other_rows: list[Row] = field(default_factory=list)
    gadgets: list[GadgetRow] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)
    tag: str = ""  # its number, where there are several

    @property
    def target(self) -> str:
        return self.sources[0].meta.get("target", "unknown")

    @property
    def clock_hz(self) -> int:
        return max((row["clock_hz"] or 0 for row in (*self.rows, *self.other_rows)), default=0)

    def add(self, source: Source, results: Results) -> None:
        self.sources.append(source)
        self.rows = _best_rows([*self.rows, *results["rows"]])
        self.other_rows = _best_rows([*self.other_rows, *results["other_rows"]])
        self.gadgets = _best(
            [*self.gadgets, *results["gadgets"]],
            lambda row: (row["set"], row["order"], row["gadget"]),
            lambda row: not row["error"],
        )
        self.profiles = _best(
            [*self.profiles, *results["profiles"]],
            lambda profile: (profile["set"], profile["order"]),
            lambda profile: profile["signatures"],
        )


@dataclass
class LeakageRun:
    source: Source
    results: list[Result]


@dataclass
class Saved:
    setups: list[Setup]
    leakage: list[LeakageRun]


def load(paths: Sequence[Path]) -> Saved:
    setups: dict[Hashable, Setup] = {}
    leakage = []
    for path in {os.path.realpath(path): path for path in paths}.values():
        try:
            source, fields = _parse(path)
            if "results" in fields:
                leakage.append(LeakageRun(source, _leakage_results(fields)))
            else:
                identity = tuple(source.meta.get(name) for name in SETUP_FIELDS)
                setups.setdefault(identity, Setup()).add(source, _bench_results(fields))
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise InputError(
                f"{path} is not a result of `mqtesla bench` or `mqtesla leakage`: {cause}"
            ) from error
    for number, setup in enumerate(setups.values(), start=1):
        setup.tag = str(number) if len(setups) > 1 else ""
    return Saved(list(setups.values()), leakage)


def _parse(path: Path) -> tuple[Source, dict[str, Any]]:
    try:
        fields = json.loads(files.read(path, MAX_FILE_BYTES))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"it is cut short or is not JSON ({error})") from error
    if not isinstance(fields, dict) or not isinstance(meta := fields.pop("meta", None), dict):
        raise ValueError("it has no `meta`")
    texts = {name: _as_text(value) for name, value in meta.items() if value not in (None, "")}
    return Source(_one_line(path.name), texts), _tidy(fields)


def _bench_results(fields: dict[str, Any]) -> Results:
    optional: dict[str, object] = {"meta": {}, "other_rows": [], "gadgets": [], "profiles": []}
    results = msgspec.convert(optional | fields, Results)
    parts = (*results["rows"], *results["other_rows"], *results["gadgets"], *results["profiles"])
    if not parts:
        raise ValueError("it holds no rows")
    if strange := [part["order"] for part in parts if part["order"] not in ORDERS]:
        raise ValueError(f"there is no order {strange[0]}")
    return results


@dataclass
class _LeakageFile:
    results: list[Result]


def _leakage_results(fields: dict[str, Any]) -> list[Result]:
    results = msgspec.convert(fields, _LeakageFile).results
    if not results:
        raise ValueError("it holds no cases")
    # Most fields have defaults, so a result that lost its findings would otherwise pass.
    for result, written in zip(results, fields["results"], strict=True):
        untested = result.verdict == "pass" and not result.models
        if untested or written.get("verdict") != result.verdict:
            raise ValueError(f"the verdict on {result.case} does not follow from its findings")
    return results


def _tidy(value: Any) -> Any:
    """Leaves only numbers that can be plotted, and text that is one printable line."""
    if isinstance(value, dict):
        return {_one_line(name): _tidy(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_tidy(each) for each in value]
    if isinstance(value, str):
        return _one_line(value)
    if isinstance(value, int | float) and not -1 < value < LARGEST_NUMBER:
        raise ValueError(f"the number {_one_line(str(value))} is out of range")
    # A difference of two means may fall a rounding error below zero.
    return max(0.0, round(value, 6)) if isinstance(value, float) else value


def _as_text(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else _one_line(str(value))


def _one_line(text: str) -> str:
    line = "".join(char if char.isprintable() else "?" for char in " ".join(text.split()))
    return line if len(line) <= LONGEST_TEXT else f"{line[:LONGEST_TEXT]}..."


def _best(
    items: Iterable[Item], identity: Callable[[Item], Hashable], merit: Callable[[Item], int]
) -> list[Item]:
    """One item for each identity: the last of those with the most merit."""
    kept: dict[Hashable, Item] = {}
    for item in items:
        if merit(item) >= merit(kept.get(identity(item), item)):
            kept[identity(item)] = item
    return list(kept.values())


def _best_rows(rows: Sequence[Row]) -> list[Row]:
    sets, operations = [row["set"] for row in rows], [row["operation"] for row in rows]

    def place(row: Row) -> tuple[int, int, int]:
        return sets.index(row["set"]), operations.index(row["operation"]), row["order"]

    return sorted(_best(rows, place, lambda row: row["signatures"]), key=place)
