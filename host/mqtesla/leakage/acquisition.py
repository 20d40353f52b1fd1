"""Takes groups of traces of one case, on all cores."""

import queue
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mqtesla.leakage.engine.constants import LANES
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import FIXED_INPUTS, Inputs, draw_inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.engine.tracers import TRACERS, LockstepTracer, Tracer
from mqtesla.leakage.settings import Settings
from mqtesla.leakage.statistics import Moments

_SAMPLES_A_PIECE = 50_000_000  # short enough for the progress bar and for Ctrl-C
_THREAD_MEMORY = 4 << 30
_T = TypeVar("_T")


class Acquisition:
    """Close it. `advance` is told of each number of traces that is done."""

    def __init__(
        self, image: Image, case: Case, settings: Settings, advance: Callable[[int], object]
    ) -> None:
        self.image, self.case, self._settings, self._advance = image, case, settings, advance
        self._reference = Reference(image)
        self._examples = draw_inputs("random", LANES, settings.seed)
        self._reference.prepare(case, self._examples[0])
        self.first = self._reference.trace(case)
        self._hooked_ram = self._reference.ram.copy()
        self.samples = len(self.first.samples)

        jobs = max(1, min(settings.jobs, _THREAD_MEMORY // (LANES * self.samples + 1)))
        self._pool = ThreadPoolExecutor(jobs)
        self._tracers = [TRACERS[settings.tracer](image, case, self.first) for _ in range(jobs)]

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        for tracer in self._tracers:
            tracer.close()

    def check_tracers(self) -> dict[str, bool]:
        """Holds both tracers to Unicorn without a hook, and that to the plain computation."""
        # In one batch, a branch that tells a fixed input from the rest is caught where it is.
        fixed = [draw_inputs(group, 1, self._settings.seed) for group in FIXED_INPUTS]
        inputs = np.concatenate([self._examples[: -len(fixed)], *fixed])
        same_memory = correct = True
        with closing(LockstepTracer(self.image, self.case, self.first)) as lockstep:
            lockstep.accumulate(inputs, np.zeros(self.samples, np.uint64))
            for lane in (0, *range(LANES - len(fixed), LANES)):
                self._reference.prepare(self.case, inputs[lane])
                self._reference.run(self.case)
                same_memory &= lane > 0 or np.array_equal(self._hooked_ram, self._reference.ram)
                same_memory &= np.array_equal(lockstep.ram(lane), self._reference.ram)
                correct &= self._reference.check(self.case)
            same_samples = self._matches_first(lockstep)
        return {
            "the result is correct": correct,
            "traced and untraced runs agree": same_memory,
            "both tracers give the same samples": same_samples,
        }

    def _matches_first(self, lockstep: LockstepTracer) -> bool:
        sums = np.zeros(self.samples, np.uint64)
        lockstep.accumulate(self._examples[:1].repeat(LANES, axis=0), sums)
        total, squares = sums.view(np.uint32).reshape(-1, 2).T
        expected = self.first.samples.astype(np.uint32)
        return np.array_equal(total, LANES * expected) and np.array_equal(squares, total * expected)

    def _map(self, inputs: Inputs, work: Callable[[int, Tracer, Inputs], _T]) -> Iterator[_T]:
        """Yields `work` on each piece of the inputs, in order. It gets a tracer and its number."""
        jobs = len(self._tracers)
        most = _SAMPLES_A_PIECE if self._settings.tracer == "lockstep" else 0
        size = LANES * max(1, min(most // (self.samples + 1), len(inputs) // jobs) // LANES)
        idle: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in range(jobs):
            idle.put(number)

        def run(piece: Inputs) -> _T:
            number = idle.get()
            try:
                return work(number, self._tracers[number], piece)
            finally:
                idle.put(number)

        pieces = [inputs[start : start + size] for start in range(0, len(inputs), size)]
        # A few at a time, so that finished rows do not pile up before a slow reader.
        for start in range(0, len(pieces), 4 * jobs):
            some = pieces[start : start + 4 * jobs]
            for piece, outcome in zip(some, self._pool.map(run, some), strict=True):
                self._advance(len(piece))
                yield outcome

    def rows(self, inputs: Inputs) -> Iterator[NDArray[np.uint8]]:
        return self._map(inputs, lambda _, tracer, piece: tracer.rows(piece))

    def moments(self, inputs: Inputs) -> Moments:
        sums = np.zeros((len(self._tracers), self.samples), np.uint64)
        for _ in self._map(inputs, lambda i, tracer, piece: tracer.accumulate(piece, sums[i])):
            pass
        total, squares = sums.sum(axis=0).view(np.uint32).reshape(-1, 2).T
        return Moments.from_sums(len(inputs), total, squares)
