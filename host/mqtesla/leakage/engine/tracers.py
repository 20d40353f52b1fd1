"""Many traces of one case, from either tracer. An instance belongs to one thread at a time."""

import ctypes
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mqtesla.leakage.engine import bindings
from mqtesla.leakage.engine.constants import LANES, C
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import Inputs
from mqtesla.leakage.engine.reference import Reference, Trace


class Tracer(Protocol):
    """Every trace must follow the path of `first`. Inputs come in multiples of LANES."""

    def __init__(self, image: Image, case: Case, first: Trace) -> None: ...

    def rows(self, inputs: Inputs) -> NDArray[np.uint8]:
        """The samples, a row a trace."""

    def accumulate(self, inputs: Inputs, sums: NDArray[np.uint64]) -> None:
        """Adds each sample to the low half of its sum, and its square to the high half."""

    def close(self) -> None: ...


class UnicornTracer:
    def __init__(self, image: Image, case: Case, first: Trace) -> None:
        self._reference, self._case, self._first = Reference(image), case, first

    def _trace(self, row: Inputs) -> NDArray[np.uint8]:
        self._reference.prepare(self._case, row)
        trace = self._reference.trace(self._case, len(self._first.samples))
        if trace.path != self._first.path:
            raise bindings.DivergenceError("branch or address", None)
        return trace.samples

    def rows(self, inputs: Inputs) -> NDArray[np.uint8]:
        return np.stack([self._trace(row) for row in inputs])

    def accumulate(self, inputs: Inputs, sums: NDArray[np.uint64]) -> None:
        for row in inputs:
            samples = self._trace(row).astype(np.uint64)
            sums += samples | (samples * samples) << np.uint64(32)

    def close(self) -> None:
        del self._reference


class LockstepTracer:
    def __init__(self, image: Image, case: Case, first: Trace) -> None:
        self._image, self._case = image, case
        self._samples, self._path = len(first.samples), first.path
        self._plan = bindings.make_plan(image, case)
        self._library = bindings.library()
        self._machine = self._library.lockstep_open(ctypes.byref(self._plan))
        if not self._machine:
            raise MemoryError

    def _run(self, inputs: Inputs, **sink: int) -> None:
        out = bindings.Output(samples=self._samples, path=self._path, **sink)
        inputs = np.ascontiguousarray(inputs)
        status = self._library.lockstep_trace(
            self._machine, inputs.ctypes.data, len(inputs) // LANES, ctypes.byref(out)
        )
        bindings.raise_for(status, out.pc, self._image, self._case)

    def rows(self, inputs: Inputs) -> NDArray[np.uint8]:
        rows = np.empty((len(inputs) // LANES, self._samples, LANES), np.uint8)
        self._run(inputs, rows=rows.ctypes.data)
        return rows.transpose(0, 2, 1).reshape(len(inputs), self._samples)

    def accumulate(self, inputs: Inputs, sums: NDArray[np.uint64]) -> None:
        self._run(inputs, sums=sums.ctypes.data)

    def ram(self, lane: int) -> NDArray[np.uint8]:
        """As the last batch left it."""
        ram = np.zeros(C["RAM_BYTES"], np.uint8)
        self._library.lockstep_read_ram(self._machine, lane, ram.ctypes.data)
        return ram

    def close(self) -> None:
        self._library.lockstep_close(self._machine)


TRACERS: dict[str, type[Tracer]] = {"lockstep": LockstepTracer, "unicorn": UnicornTracer}
