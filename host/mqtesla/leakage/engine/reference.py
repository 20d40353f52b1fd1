"""Runs and traces cases on Unicorn, one trace at a time."""

import ctypes
import itertools
import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import unicorn
from numpy.typing import NDArray
from unicorn import arm_const

from mqtesla.errors import ToolError
from mqtesla.leakage.engine import bindings
from mqtesla.leakage.engine.constants import C
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import Inputs
from mqtesla.sim import extension

TIMEOUT_SECONDS = 300
MOST_SAMPLES = 200_000_000
_CORE = [arm_const.UC_ARM_REG_R0 + number for number in range(13)]
_FLOAT = [arm_const.UC_ARM_REG_S0 + number for number in range(32)]


@dataclass(frozen=True)
class Trace:
    samples: NDArray[np.uint8]
    sites: NDArray[np.void]  # of bindings.SITE, one a sample
    instructions: int
    path: int  # a hash of its branches and addresses


class Reference:
    def __init__(self, image: Image) -> None:
        self.image = image
        self.ram = np.frombuffer(mmap.mmap(-1, C["RAM_BYTES"]), np.uint8)
        self.engine = extension.cortex_m4()
        self.engine.mem_map(0, len(image.flash), unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.engine.mem_write(0, image.flash)
        writable = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        self.engine.mem_map_ptr(C["RAM_START"], C["RAM_BYTES"], writable, self.ram.ctypes.data)

    def cases(self) -> list[Case]:
        addresses = (self.call(self.image.elf["case_at"].address, i) for i in itertools.count())
        return [self.image.read_case(address) for address in itertools.takewhile(bool, addresses)]

    def set_arguments(self, *arguments: int) -> None:
        """Zeroes every other register."""
        for register, value in itertools.zip_longest(_CORE + _FLOAT, arguments, fillvalue=0):
            self.engine.reg_write(register, value)
        self.engine.reg_write(arm_const.UC_ARM_REG_SP, C["RAM_START"] + C["STACK_BYTES"])
        self.engine.reg_write(arm_const.UC_ARM_REG_LR, C["RETURN_ADDRESS"] | 1)

    @contextmanager
    def _time_limit(self) -> Iterator[None]:
        """Unicorn's own timeout polls, and so takes a core."""
        timer = threading.Timer(TIMEOUT_SECONDS, self.engine.emu_stop)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()

    def call(self, entry: int, *arguments: int) -> int:
        """Runs a function with no hook at all."""
        self.set_arguments(*arguments)
        problem = "it does not return"
        try:
            with self._time_limit():
                self.engine.emu_start(entry | 1, C["RETURN_ADDRESS"])
        except unicorn.UcError as error:
            problem = str(error)
        if (pc := self.engine.reg_read(arm_const.UC_ARM_REG_PC)) != C["RETURN_ADDRESS"]:
            name = self.image.function(entry)
            raise ToolError(f"{name} stopped at {self.image.elf.locate(pc)}: {problem}")
        return int(self.engine.reg_read(arm_const.UC_ARM_REG_R0))

    def prepare(self, case: Case, row: Inputs) -> None:
        self.ram[:] = 0
        entry = self.image.elf["traced_prepare"].address
        if status := self.call(entry, case.address, *row.tolist()):
            raise ToolError(f"{case.name}: preparing the case failed with status {status}")
        self.ram[: C["STACK_BYTES"]] = 0  # sharing the input left it there

    def run(self, case: Case) -> None:
        self.call(case.run, self.image.elf["traced_state"].address)

    def check(self, case: Case) -> bool:
        return bool(self.call(self.image.elf["traced_check"].address, case.address))

    def trace(self, case: Case, expected_samples: int = 1 << 24) -> Trace:
        """Only the pages that are written take memory, so a generous expectation is free."""
        prepared = self.ram.copy()
        samples = np.empty(expected_samples, np.uint8)
        sites = np.empty(expected_samples, bindings.SITE)
        plan = bindings.make_plan(self.image, case)
        out = bindings.Recording(samples.ctypes.data, sites.ctypes.data, expected_samples)
        self.set_arguments(plan.state)
        with self._time_limit():
            status = bindings.library().hooked_trace(
                extension.handle(self.engine),
                ctypes.byref(plan),
                self.ram.ctypes.data,
                ctypes.byref(out),
            )
        bindings.raise_for(status, out.pc, self.image, case)
        if out.count > MOST_SAMPLES:
            raise ToolError(f"{case.name} has {out.count:,} samples; the limit is {MOST_SAMPLES:,}")
        if out.count > expected_samples:
            self.ram[:] = prepared
            return self.trace(case, out.count)
        return Trace(samples[: out.count], sites[: out.count], out.instructions, out.path)
