"""What a test found. These classes are the format of the JSON file."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

CURVE_POINTS = 600
MOST_LEAKS = 50


@dataclass(frozen=True)
class Place:
    """One sample. A captured trace tells only its index."""

    sample: int | None
    what: str = ""
    function: str = ""
    source: str = ""
    instruction: str = ""
    address: int | None = None
    called_from: str = ""


@dataclass(frozen=True)
class Leak:
    model: str  # value, transition, constant time, or captured
    t: float
    fixed_input: str
    places: list[Place]  # two in a bivariate test


@dataclass(frozen=True)
class ModelResult:
    samples: int
    max_t: float
    over_threshold: int
    curve: list[float]  # the largest |t| in each of up to CURVE_POINTS equal parts of the trace


@dataclass(frozen=True)
class GroupResult:
    """One group of a capture against group 0."""

    group: int
    traces: int
    max_t: float
    threshold: float
    verdict: str


@dataclass
class Result:
    case: str
    test: str  # first-order, second-order, third-order or bivariate
    traces: int  # of each comparison: half fixed, half random
    instructions: int = 0
    samples_left_out: int = 0
    reveal: str | None = None  # the function that they belong to
    threshold: float = 0.0
    fixed_inputs: list[str] = field(default_factory=list)
    models: dict[str, ModelResult] = field(default_factory=dict)
    leaks: list[Leak] = field(default_factory=list)  # the first MOST_LEAKS, in order of time
    controls: dict[str, bool] = field(default_factory=dict)
    control_t: dict[str, float] = field(default_factory=dict)
    # Only a capture has these.
    groups: list[GroupResult] = field(default_factory=list)
    windows: list[tuple[int, int]] = field(default_factory=list)  # none: the whole trace
    constant_samples: int = 0
    clipped_samples: int = 0
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # why it cannot pass

    @property
    def failed_controls(self) -> list[str]:
        return [name for name, held in self.controls.items() if not held]

    @property
    def verdict(self) -> str:
        if self.doubts and not self.leaks:
            return "cannot be judged"
        return "leak" if self.leaks else "control failed" if self.failed_controls else "pass"


def models_of(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(model for result in results for model in result.models))


def summarise(t: NDArray[np.float32], threshold: float) -> ModelResult:
    """`t` has an entry a sample. For pairs, that is the largest of the sample's pairs."""
    if len(t) == 0:
        return ModelResult(0, 0.0, 0, [])
    starts = np.linspace(0, len(t), min(len(t), CURVE_POINTS), endpoint=False).astype(int)
    curve = [round(float(peak), 2) for peak in np.maximum.reduceat(t, starts)]
    return ModelResult(len(t), max(curve), int(np.count_nonzero(t > threshold)), curve)


def file_stem(words: list[str]) -> str:
    return "-".join(words).replace(" ", "")


def to_json(meta: dict[str, Any], results: list[Result]) -> bytes:
    rows = [{"verdict": result.verdict, **asdict(result)} for result in results]
    return json.dumps({"meta": meta, "results": rows}, allow_nan=False).encode() + b"\n"


@dataclass
class _File:
    results: list[Result]


def from_fields(fields: dict[str, Any]) -> list[Result]:
    """Reads what `to_json` wrote. Raises ValueError or msgspec.ValidationError."""
    results = msgspec.convert(fields, _File).results
    if not results:
        raise ValueError("it holds no cases")
    # Most fields have defaults, so a result that lost its findings would otherwise pass.
    for result, written in zip(results, fields["results"], strict=True):
        untested = result.verdict == "pass" and not result.models
        if untested or written.get("verdict") != result.verdict:
            raise ValueError(f"the verdict on {result.case} does not follow from its findings")
    return results
