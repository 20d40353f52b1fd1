"""Compares fixed groups with the random one, and keeps the worst case of each sample."""

import numpy as np
from numpy.typing import NDArray

from mqtesla.leakage.statistics import Moments, welch


class Comparison:
    """Works on the moments of samples or of pairs."""

    def __init__(self, random: Moments) -> None:
        samples = len(random.mean)
        self._random = random
        self._names: list[str] = []
        self._group = np.zeros(samples, np.uint8)
        self.t: NDArray[np.float32] = np.zeros(samples, np.float32)
        self._partner = np.zeros(samples if random.mean.ndim == 2 else 0, np.intp)

    def add(self, name: str, fixed: Moments) -> None:
        t = welch(fixed, self._random)
        if t.ndim == 2 and t.size:
            self._partner = np.where(t.max(axis=1) > self.t, t.argmax(axis=1), self._partner)
            t = t.max(axis=1)
        if t.size:
            self._group[t > self.t] = len(self._names)
            np.maximum(self.t, t, out=self.t)
        self._names.append(name)

    def worst_input(self, sample: int) -> str:
        return self._names[int(self._group[sample])]

    def samples_of(self, sample: int) -> list[int]:
        """The sample, and in a bivariate test its worst partner."""
        return [sample, *self._partner[sample : sample + 1].tolist()]
