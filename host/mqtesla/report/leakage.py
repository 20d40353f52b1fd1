"""The t-curves and verdicts of `mqtesla leakage`."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mqtesla.bench.tables import number
from mqtesla.leakage.results import Result
from mqtesla.report import drawing
from mqtesla.report.document import GAP, Column, Plot, Table, tabulate
from mqtesla.report.inputs import LeakageRun

_PANELS_A_ROW = 4
_PANELS_A_PLOT = 24  # about a printed page
_POINTS_A_ROW = 600
_PANEL_INCHES = 1.3
_COLOURS = (drawing.BLUE, "#e69f00", "#009e73", "#7b3fa0")


def _is_emulated(run: LeakageRun) -> bool:
    return "tracer" in run.source.meta


def _subject(run: LeakageRun) -> str:
    meta = run.source.meta
    if "set" not in meta:
        return f"the traces of {meta.get('file', run.source.name)}"
    masks = ", masks off" if meta.get("masks") == "off" else ""
    return f"{meta['set']} at order {meta.get('order', GAP)}{masks}"


def _tests(run: LeakageRun) -> str:
    return " and ".join(dict.fromkeys(result.test for result in run.results))


def _name(run: LeakageRun) -> str:
    return f"leakage-{run.source.name.removesuffix('.json')}"


def _models(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(model for result in results for model in result.models))


def _expected_leaks(run: LeakageRun) -> Iterator[str]:
    meta = run.source.meta
    if meta.get("masks") == "off":
        yield "This run is a control: with the masks off, the cases should leak."
    elif meta.get("order") == "1" and _tests(run) == "bivariate":
        yield "This run is a control: two shares should fall to a test of two samples."


def is_control(run: LeakageRun) -> bool:
    return any(_expected_leaks(run))


def plots(run: LeakageRun) -> Iterator[Plot]:
    drawn = [result for result in run.results if any(m.curve for m in result.models.values())]
    traces = "emulated traces" if _is_emulated(run) else "traces"
    title = f"{'Control, meant to leak:' if is_control(run) else 'Leakage of'} {_subject(run)}"
    caption = f"The {_tests(run)} t-test of {_subject(run)}, on {traces}."
    for first in range(0, len(drawn), _PANELS_A_PLOT):
        panels = drawn[first : first + _PANELS_A_PLOT]
        svg = _draw(title, f"largest |t| along the {traces}, {_tests(run)} test", panels)
        yield Plot(_name(run), " ".join([caption, *_expected_leaks(run)]), svg, wide=True)


def _draw(title: str, subtitle: str, results: Sequence[Result]) -> str:
    columns = min(len(results), _PANELS_A_ROW)
    rows = -(-len(results) // columns)
    height = 0.85 + _PANEL_INCHES * rows + (0.5 if rows == 1 else 0)
    colours = {name: _COLOURS[i % len(_COLOURS)] for i, name in enumerate(_models(results))}
    with drawing.canvas(drawing.WIDE_INCHES, height) as figure:
        figure.text(0.015, 1 - 0.28 / height, drawing.clipped(title, 80), size=12.5, weight="bold")
        figure.text(0.015, 1 - 0.5 / height, drawing.clipped(subtitle, 70), color=drawing.GREY)
        grid = figure.add_gridspec(
            rows, columns, left=0.05, right=0.99, top=1 - 1.05 / height, bottom=0.15 / height
        )
        grid.update(hspace=0.65, wspace=0.2)
        for index, result in enumerate(results):
            _draw_case(figure.add_subplot(grid[index]), result, colours, _POINTS_A_ROW // columns)
        keys = [Line2D([], [], color=c, label=drawing.clipped(n, 14)) for n, c in colours.items()]
        keys.append(Line2D([], [], label="threshold", color=drawing.RED, linestyle="--"))
        figure.legend(handles=keys, ncols=5, loc="right", bbox_to_anchor=(1, 1 - 0.45 / height))
        return drawing.to_svg(figure)


def _draw_case(axes: Axes, result: Result, colours: dict[str, str], points: int) -> None:
    highest = max(result.threshold, 1)
    for name, model in result.models.items():
        if model.curve:
            starts = np.linspace(0, len(model.curve), min(points, len(model.curve)), endpoint=False)
            peaks = np.maximum.reduceat(model.curve, starts.astype(int))  # no peak is lost
            positions = np.linspace(0, 1, max(len(peaks), 2))
            axes.plot(positions, np.resize(peaks, len(positions)), color=colours[name], lw=0.7)
            highest = max(highest, *peaks)
    axes.axhline(result.threshold, color=drawing.RED, linestyle="--", linewidth=0.9)
    axes.set(xlim=(0, 1), ylim=(0, 1.15 * highest), xticks=[])
    axes.locator_params(axis="y", nbins=3)
    axes.tick_params(labelsize=8, length=2)
    axes.yaxis.set_major_formatter("{x:.4g}")
    axes.set_title(drawing.clipped(result.case, 30), size=9, weight="bold", pad=14, y=1)
    colour = drawing.GREY if result.verdict == "pass" else drawing.RED
    outcome = f"{result.verdict}, {result.traces:,} traces"
    axes.text(0, 1.04, outcome, transform=axes.transAxes, size=8, color=colour)


def _peak(model: str) -> Column[Result]:
    def cell(result: Result) -> str | None:
        return number(result.models[model].max_t, 1, 1) if model in result.models else None

    return Column(f"largest |t|,\n{model}", cell)


def _notes(run: LeakageRun) -> Iterator[str]:
    meta = run.source.meta
    yield f"From {run.source.name}."
    if _is_emulated(run):
        yield "The traces are emulated, without noise: this is not a measurement of silicon."
        yield f"Seed {meta.get('seed', GAP)}, image SHA-256 {meta.get('image_sha256', GAP)[:16]}."
    controls = dict.fromkeys(name for result in run.results for name in result.controls)
    for name in controls:
        if failed := [result.case for result in run.results if name in result.failed_controls]:
            yield f"Control FAILED for {', '.join(failed)}: {name}."
    if held := [n for n in controls if not any(n in r.failed_controls for r in run.results)]:
        yield f"Controls that held: {'; '.join(held)}."
    if any("masks off" in result.control_t for result in run.results):
        yield "The control with the masks off has its own, small number of traces."
    for result in run.results:
        if result.samples_left_out:
            yield f"{result.case} omits {result.samples_left_out:,} samples in {result.reveal}."
    yield from _expected_leaks(run)


def tables(run: LeakageRun) -> Iterator[Table]:
    case = Column[Result]("case", lambda result: result.case)
    columns: list[Column[Result]] = [
        Column("instructions", lambda result: number(result.instructions or None)),
        Column("traces", lambda result: number(result.traces)),
        *map(_peak, _models(run.results)),
        Column("threshold", lambda result: number(result.threshold or None, 1, 1)),
        Column("masks off,\n|t|", lambda result: number(result.control_t.get("masks off"), 1, 1)),
        Column("verdict", lambda result: result.verdict),
    ]
    wanted = "leak" if is_control(run) else "pass"
    count = sum(result.verdict == wanted for result in run.results)
    outcome = f"{count} of {len(run.results)} cases {wanted}"
    yield Table(
        _name(run),
        f"The {_tests(run)} t-test of {_subject(run)}{' (a control)' if is_control(run) else ''}: "
        f"{outcome}.",
        *tabulate(run.results, [case], columns),
        notes=list(_notes(run)),
    )
    if leaks := [_first_leak(result) for result in run.results if result.leaks]:
        caption = f"The earliest leak of each case, for {_subject(run)}."
        yield Table(f"{_name(run)}-leaks", caption, ["case", "model", "where", "|t|"], leaks, 3)


def _first_leak(result: Result) -> list[str]:
    leak = result.leaks[0]
    places = [
        f"{place.source} ({place.instruction})"
        if place.source
        else place.what or f"sample {place.sample}"
        for place in leak.places
    ]
    return [result.case, leak.model, " with ".join(places) or GAP, f"{leak.t:,.1f}"]
