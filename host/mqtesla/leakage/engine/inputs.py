"""What tells one trace from another: two seeds, which the harness expands."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class InputKind(IntEnum):
    """As in platform/cases/traced/harness.h."""

    ZEROS = 0
    ONES = 1
    SEEDED = 2


@dataclass(frozen=True)
class Inputs:
    kind: InputKind
    seeds: NDArray[np.uint32]  # a row a trace: the seed of its input, and that of its masks

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, traces: slice) -> "Inputs":
        return Inputs(self.kind, self.seeds[traces])
