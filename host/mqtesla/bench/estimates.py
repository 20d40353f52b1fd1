"""From the costs of single calls to the figures of a row."""

import math
import statistics
from collections.abc import Sequence
from typing import TypedDict

MIN_SIGNATURES = 20  # for a standard error that can be trusted


class Figure(TypedDict):
    expected: float
    standard_error: float | None  # of `expected`; None from too few calls
    mean: float
    median: float
    min: int
    max: int


def figure(costs: Sequence[int], attempts: Sequence[int], expected_attempts: float) -> Figure:
    """`expected` takes the luck of the rejection loop out of the mean.

    Attempts are independent, so the mean cost at a given number of attempts lies on a line: set-up
    and the accepted attempt, plus the mean rejected attempt for each further one. `expected` is the
    least-squares line at `expected_attempts`. The spread grows with the attempts, so its error is
    MacKinnon and White's HC3. Where attempts do not vary, this is the mean and its usual error.
    """
    count = len(costs)
    mean, centre = statistics.fmean(costs), statistics.fmean(attempts)
    offsets = [each - centre for each in attempts]
    spread = sum(offset**2 for offset in offsets) or math.inf
    slope = sum(o * cost for o, cost in zip(offsets, costs, strict=True)) / spread
    reach = expected_attempts - centre

    expected = mean + slope * reach  # from a few unlucky signatures, it can fall below zero
    error = None
    leverages = [1 / count + offset**2 / spread for offset in offsets]
    on_target = math.isfinite(spread) or reach == 0
    if on_target and expected >= 0 and max(leverages) < 1 - 1e-9:
        error = math.hypot(
            *(
                (1 / count + reach * offset / spread) * (cost - mean - slope * offset) / (1 - lever)
                for offset, cost, lever in zip(offsets, costs, leverages, strict=True)
            )
        )
    return Figure(
        expected=round(max(0.0, expected), 1),
        standard_error=None if error is None else round(error, 1),
        mean=round(mean, 1),
        median=statistics.median(costs),
        min=min(costs),
        max=max(costs),
    )


def relative_error(of: Figure) -> float:
    if of["standard_error"] is None:
        return math.inf
    return of["standard_error"] / of["expected"] if of["expected"] else 0
