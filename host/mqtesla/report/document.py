"""What a report is made of. Every string but a plot's `svg` is plain text, never markup."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

GAP = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"

Item = TypeVar("Item")


@dataclass
class Table:
    """A heading may have two lines. The last cell of a short row is a remark that spans it."""

    name: str
    caption: str
    headings: list[str]
    rows: list[list[str]]
    left_columns: int = 1
    notes: list[str] = field(default_factory=list)


@dataclass
class Plot:
    name: str
    caption: str
    svg: str
    wide: bool = False


@dataclass
class Section:
    title: str
    text: str
    plots: list[Plot] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    command: str = ""  # that measures it; named where the section is empty


@dataclass(frozen=True)
class Column(Generic[Item]):
    heading: str
    cell: Callable[[Item], str | None]


def tabulate(
    items: Sequence[Item],
    labels: Sequence[Column[Item]],
    figures: Sequence[Column[Item]],
    remark: Callable[[Item], str | None] = lambda _: None,
) -> tuple[list[str], list[list[str]]]:
    """Headings and rows, without the empty columns. A remark takes the place of the figures."""
    shown = [c for c in figures if any(c.cell(item) for item in items if not remark(item))]
    rows = []
    for item in items:
        cells = [remark(item)] if remark(item) else [column.cell(item) for column in shown]
        rows.append([cell or GAP for cell in (*(label.cell(item) for label in labels), *cells)])
    return [*(c.heading for c in labels), *([c.heading for c in shown] or ["result"])], rows


def grouped(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def ratio(above: float | None, below: float | None) -> str | None:
    return f"{above / below:,.1f}{TIMES}" if above and below else None
