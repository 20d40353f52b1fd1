"""Writes the manual's tables and plot of costs from docs/results.json. `--measure` renews that."""

import hashlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mqtesla import cli
from mqtesla.bench import results
from mqtesla.bench.results import GadgetRow, Results, Row, expected
from mqtesla.bench.tables import OPERATIONS
from mqtesla.display.markup import to_markdown
from mqtesla.display.table import TIMES, Column, Table, number, tabulate
from mqtesla.report import cost_plots, inputs

ROOT = Path(__file__).resolve().parent.parent
RESULTS = ROOT / "docs/results.json"
PLOT = ROOT / "docs/cycles-I-pow2.svg"
PAGES = (ROOT / "README.md", ROOT / "docs/performance.md")
TABLE = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)

ML_DSA = "ML-DSA-44,ML-DSA-65,ML-DSA-87"
RUNS = {
    "I-pow2": "--set I-pow2 --orders 0,2-5",
    "I-pow2-all": "--set I-pow2 --order 1 --also all --gadgets --profile",
    "p-I": "--set p-I --orders 0,2-4",
    "p-I-profile": "--set p-I --order 1 --profile",
    "ml-dsa-plain": f"--sets {ML_DSA} --order 0",
    "ml-dsa": f"--sets {ML_DSA} --orders 2,3",
    "ml-dsa-65-fast": "--set ML-DSA-65 --order 3 --plan fast --board nucleo-l4r5zi",
    "ml-dsa-87-fast": "--set ML-DSA-87 --orders 1-3 --plan fast --board nucleo-l4r5zi --kept-a 7",
    "ml-dsa-all": f"--sets {ML_DSA} --order 1 --also sign-direct,keygen-masked --profile",
    "ml-dsa-lean": "--sets ML-DSA-44,ML-DSA-65 --order 1 --plan lean",
    "p-III": "--set p-III --orders 0,2",
    "p-III-checked": "--set p-III --order 1 --also sign-checked",
    "withdrawn": "--sets III-pow2,I,III,III-size --orders 0-2 --kept-a 7",
}


def measure(folder: Path) -> None:
    """A run whose file is in `folder` is not repeated."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, options in RUNS.items():
        saved = folder / f"{name}.json"
        if saved.exists() and results.load(saved)["meta"]["complete"]:
            continue
        if status := cli.main(["bench", *options.split(), "--seed=1", f"--json={saved}"]):
            sys.exit(status)
    first, *others = (results.load(folder / f"{name}.json") for name in RUNS)
    for other in others:
        first["rows"] += other["rows"]
        first["other_rows"] += other["other_rows"]
        first["gadgets"] += other["gadgets"]
        first["profiles"] += other["profiles"]
    text = json.dumps(first, separators=(",", ":"))
    RESULTS.write_text(text.replace('{"set"', '\n{"set"') + "\n")  # a line a row


def _millions(value: float | None) -> str | None:
    return number(value, 1e6, 3 if value and value < 1e6 else 2 if value and value < 1e8 else 1)


def _fewer(row: Row) -> str | None:
    ours, theirs = expected(row, "instructions"), row["paper_instructions"]
    return f"{theirs / ours:.1f}{TIMES}" if ours and theirs else None


SET = Column[Row]("set", lambda row: row["set"])
ORDER = Column[Row]("order", lambda row: str(row["order"]))
PLAN = Column[Row]("plan", lambda row: row["plan"])
OPERATION = Column[Row]("operation", lambda row: OPERATIONS[row["operation"]])
CYCLES = Column[Row]("million cycles", lambda row: _millions(expected(row, "cycles")))
INSTRUCTIONS = Column[Row]("million instr.", lambda row: _millions(expected(row, "instructions")))
WORDS = Column[Row]("RNG calls", lambda row: number(expected(row, "random_words")))
RAM = Column[Row]("RAM, KiB", lambda row: number(row["ram_bytes"], 1024, 1))
FLASH = Column[Row]("flash, KiB", lambda row: number(row["flash_bytes"], 1024, 1))
FEWER = Column[Row]("fewer instr. than theirs", _fewer)
COSTS = (CYCLES, INSTRUCTIONS, WORDS, RAM, FLASH)


def grid(headings: list[str], rows: list[list[str]], left_columns: int) -> str:
    return to_markdown(Table("", "", headings, rows, left_columns)).lstrip()


def _table(rows: Iterable[Row], labels: Sequence[Column[Row]], *figures: Column[Row]) -> str:
    return grid(*tabulate(list(rows), labels, figures), len(labels))


def _stages(saved: Results, names: Sequence[str]) -> str:
    shares: dict[str, dict[str, str]] = {}
    for profile in (each for each in saved["profiles"] if each["set"] in names):
        total = sum(stage["cycles"] for stage in profile["stages"])
        for stage in profile["stages"]:
            if stage["cycles"] >= total / 50:
                shares.setdefault(stage["name"], {})[profile["set"]] = (
                    f"{stage['cycles'] / total:.0%}"
                )
    rows = [[stage, *(of.get(name, "") for name in names)] for stage, of in shares.items()]
    return grid(["stage, at order 1", *names], rows, 1)


def _gadgets(saved: Results) -> str:
    columns = (
        Column[GadgetRow]("cycles", lambda row: number(row["cycles"])),
        Column[GadgetRow]("instructions", lambda row: number(row["instructions"])),
        Column[GadgetRow]("their instructions", lambda row: number(row["paper_instructions"])),
    )
    rows = [row for row in saved["gadgets"] if row["paper_instructions"]]
    return grid(*tabulate(rows, [Column("gadget", lambda row: row["gadget"])], columns), 1)


def tables(saved: Results) -> dict[str, str]:
    every = [row for row in (*saved["rows"], *saved["other_rows"]) if not row["error"]]
    places = list(dict.fromkeys(row["set"] for row in every))
    every.sort(key=lambda row: (places.index(row["set"]), row["order"], row["plan"] or ""))

    def rows(operations: str, wanted: Callable[[Row], bool] = lambda _: True) -> list[Row]:
        return [row for row in every if row["operation"] in operations.split() and wanted(row)]

    def is_ml_dsa(row: Row) -> bool:
        return row["set"] in ML_DSA.split(",")

    def is_headline(row: Row) -> bool:
        is_default = row["set"] != "ML-DSA-44" or row["plan"] == "fast"
        return row["set"] in ("I-pow2", "p-I", "ML-DSA-44") and row["order"] <= 3 and is_default

    extras = (
        "sign-kept-a sign-shake sign-direct sign-checked keygen-masked store load keccak-masked"
    )
    return {
        "headline": _table(
            rows("sign", is_headline), (SET, ORDER), CYCLES, INSTRUCTIONS, FEWER, RAM
        ),
        "qtesla": _table(rows("sign", lambda row: not is_ml_dsa(row)), (SET, ORDER), *COSTS, FEWER),
        "ml-dsa": _table(rows("sign", is_ml_dsa), (SET, ORDER, PLAN), *COSTS),
        "unmasked": _table(
            rows("keygen verify"), (SET, OPERATION), CYCLES, INSTRUCTIONS, RAM, FLASH
        ),
        "others": _table(
            rows(extras),
            (SET, PLAN, OPERATION),
            CYCLES,
            INSTRUCTIONS,
            RAM,
        ),
        "qtesla-stages": _stages(saved, ("I-pow2", "p-I")),
        "ml-dsa-stages": _stages(saved, ML_DSA.split(",")),
        "gadgets": _gadgets(saved),
    }


def filled(page: str) -> str:
    made = tables(results.load(RESULTS))
    return TABLE.sub(lambda found: found[1] + made[found[2]] + found[3], page)


def plot_stamp() -> str:
    """The drawing itself differs between versions of matplotlib."""
    digest = hashlib.sha256(RESULTS.read_bytes()).hexdigest()
    return f"<!-- drawn from results.json, SHA-256 {digest} -->\n"


def write() -> None:
    for page in PAGES:
        page.write_text(filled(page.read_text()))
    plots = cost_plots.plots(inputs.load([RESULTS]).setups)
    PLOT.write_text(next(plot.svg for plot in plots if plot.name == PLOT.stem) + plot_stamp())


if __name__ == "__main__":
    if "--measure" in sys.argv:
        measure(ROOT / "build/figures")
    write()
