"""Takes groups of traces of one case, on all cores."""

import queue
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mqtesla.leakage.engine.constants import LANES
from mqtesla.leakage.engine.inputs import InputKind, Inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.engine.tracers import TRACERS, LockstepTracer, Tracer
from mqtesla.leakage.image import Case, Image
from mqtesla.leakage.settings import Settings
from mqtesla.leakage.statistics import Moments

FIXED_INPUTS = ("zeros", "ones", "arbitrary")
_SAMPLES_A_PIECE = 50_000_000  # short enough for the progress bar and for Ctrl-C
_THREAD_MEMORY = 4 << 30
_T = TypeVar("_T")


def draw_inputs(group: str, count: int, seed: int, *, masks_off: bool = False) -> Inputs:
    """Any group but FIXED_INPUTS is random. With masks off, all traces get the same masks."""
    generator = np.random.default_rng([seed, zlib.crc32(group.encode())])
    seeds = generator.integers(2**32, size=(count, 2), dtype=np.uint32)
    if group in FIXED_INPUTS:
        seeds[:, 0] = seeds[0, 0]
    if masks_off:
        seeds[:, 1] = 0
    kind = {"zeros": InputKind.ZEROS, "ones": InputKind.ONES}.get(group, InputKind.SEEDED)
    return Inputs(kind, seeds)


class Acquisition:
    """Close it. `advance` is told of each number of traces that is done."""

    def __init__(
        self, image: Image, case: Case, settings: Settings, advance: Callable[[int], object]
    ) -> None:
        self.image, self.case, self._settings, self._advance = image, case, settings, advance
        self._reference = Reference(image)
        self._reference.prepare(case, self._example("random"), 0)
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

    def _example(self, group: str) -> Inputs:
        return draw_inputs(group, LANES, self._settings.seed)

    def check_tracers(self) -> dict[str, bool]:
        """Holds both tracers to Unicorn without a hook, and that to the plain computation."""
        same_memory = correct = True
        with closing(LockstepTracer(self.image, self.case, self.first)) as lockstep:
            for lane, group in zip((0, 21, 42, 63), ("random", *FIXED_INPUTS), strict=True):
                inputs = self._example(group)
                self._reference.prepare(self.case, inputs, lane)
                self._reference.run(self.case)
                if group == "random":
                    same_memory &= np.array_equal(self._hooked_ram, self._reference.ram)
                lockstep.accumulate(inputs, np.zeros(self.samples, np.uint64))
                same_memory &= np.array_equal(lockstep.ram(lane), self._reference.ram)
                correct &= self._reference.check(self.case)
            same_samples = self._matches_first(lockstep, self._example("random"))
        return {
            "the result is correct": correct,
            "traced and untraced runs agree": same_memory,
            "both tracers give the same samples": same_samples,
        }

    def _matches_first(self, lockstep: LockstepTracer, inputs: Inputs) -> bool:
        sums = np.zeros(self.samples, np.uint64)
        lockstep.accumulate(Inputs(inputs.kind, inputs.seeds[:1].repeat(LANES, axis=0)), sums)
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
