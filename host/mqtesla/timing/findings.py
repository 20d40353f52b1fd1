"""What the detectors report, and the comparison that finds residues."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

CONTROL = "control"


@dataclass(frozen=True)
class Result:
    detector: str
    build: str
    operation: str
    findings: list[str]

    @property
    def is_control(self) -> bool:
        return self.operation == CONTROL


@dataclass(frozen=True)
class Remains:
    """What one call left."""

    stack: bytes
    workspace: bytes
    signature: bytes  # public, and different in each run
    registers: dict[str, bytes] = field(default_factory=dict)


def residues(runs: Sequence[Remains]) -> Iterator[str]:
    """The runs differ only in their secrets, so any byte that differs between them holds one."""
    stacks = [run.stack.replace(run.signature, bytes(len(run.signature))) for run in runs]
    if (places := _differing(stacks)).size:
        deepest, highest = len(stacks[0]) - places[[0, -1]]
        yield f"{places.size} bytes of stack, {highest} to {deepest} below the caller, hold secrets"
    if (places := _differing([run.workspace for run in runs])).size:
        yield f"{places.size} bytes of workspace, from {places[0]} to {places[-1]}, hold secrets"
    for name in runs[0].registers:
        differs = len({run.registers[name] for run in runs}) > 1
        if differs and not all(run.registers[name] in run.signature for run in runs):
            yield f"{name} holds a secret"


def _differing(copies: list[bytes]) -> NDArray[np.intp]:
    table = np.array([np.frombuffer(copy, np.uint8) for copy in copies])
    return np.flatnonzero((table != table[0]).any(axis=0))
