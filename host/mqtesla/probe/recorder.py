"""Runs a compiled entry point once for each column of inputs, and records all that it does."""

import ctypes
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import capstone
import numpy as np
import unicorn

from mqtesla.errors import ToolError
from mqtesla.probe.space import Words
from mqtesla.sim import extension
from mqtesla.sim.elf import Elf

CODE, CODE_BYTES = 0x10000, 0x20000  # as mk/probe_image.mk links them
RAM, RAM_BYTES = 0x20000000, 0x2000
STACK_BYTES = 0x800
_LOOP = CODE + CODE_BYTES - 4
_CALL_R4_FOREVER = bytes.fromhex("a047fde7")
_MAX_VALUES = 1 << 29
_MAX_EVENTS = 1 << 15
_DIVERGED, _TOO_LONG = -1, -2


class Kind(IntEnum):
    REGISTER_CHANGE = 0  # the XOR of the old and the new value
    LOAD = 1
    STORE = 2
    CELL_CHANGE = 3


@dataclass(frozen=True)
class Event:
    pc: int
    kind: Kind
    place: int  # a register's number, or an address
    values: Words  # one for each run


class DataDependentError(Exception):
    """A branch or an address differed between two runs."""


class _Recording(ctypes.Structure):
    _numbers = "runs inputs outputs max_events with_memory loop ram_base ram_bytes"
    _arrays = "registers ram initial_ram input_addresses input_words output_addresses output_words"
    _fields_ = (
        *((name, ctypes.c_uint32) for name in _numbers.split()),
        *((name, ctypes.c_void_p) for name in [*_arrays.split(), "events", "values"]),
        ("event_count", ctypes.c_uint32),
        ("last_pc", ctypes.c_uint32),
    )


@cache
def _recorder() -> ctypes.CDLL:
    return extension.load("probe-recorder", [Path(__file__).with_name("recorder.c")])


class Image:
    """The gadgets, linked to platform/probe/subjects.c."""

    def __init__(self, path: Path) -> None:
        self._elf = Elf(path)
        self._code, self._ram = bytearray(CODE_BYTES), bytearray(RAM_BYTES)
        for section in self._elf.sections:
            memory, base = (self._ram, RAM) if section.address >= RAM else (self._code, CODE)
            offset = section.address - base
            if section.size and not 0 <= offset <= len(memory) - STACK_BYTES - section.size:
                raise ToolError(f"section {section.name} of {path} does not fit the emulator")
            memory[offset : offset + section.size] = section.data
        self._code[_LOOP - CODE :] = _CALL_R4_FOREVER

    def address(self, symbol: str) -> int:
        return self._elf[symbol].address

    def pointer(self, symbol: str) -> int:
        offset = self.address(symbol) - CODE
        return int.from_bytes(self._code[offset : offset + 4], "little")

    def describe(self, pc: int) -> str:
        decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB)
        code = bytes(self._code[pc - CODE : pc - CODE + 4])
        _, _, mnemonic, operands = next(decoder.disasm_lite(code, pc))
        return f"{self._elf.locate(pc)} `{mnemonic} {operands}`"

    def record(
        self,
        entry: str,
        arguments: tuple[int, int],
        inputs: dict[int, Words],
        outputs: list[int],
        with_memory: bool,
    ) -> tuple[list[Event], Words]:
        """Returns the events in order, and for each output address its word after each run."""
        input_words = np.stack(np.broadcast_arrays(*inputs.values())).astype(np.uint32)
        runs = input_words.shape[1]
        capacity = min(_MAX_EVENTS, _MAX_VALUES // runs)
        registers = [*arguments, 0, 0, self.address(entry) | 1, *[0] * 8, RAM + RAM_BYTES, 0]
        arrays = {
            "registers": np.array(registers, np.uint32),
            "ram": np.zeros(RAM_BYTES // 4, np.uint32),
            "initial_ram": np.frombuffer(self._ram, np.uint32),
            "input_addresses": np.array(list(inputs), np.uint32),
            "input_words": input_words,
            "output_addresses": np.array(outputs, np.uint32),
            "output_words": np.zeros((len(outputs), runs), np.uint32),
            "events": np.zeros((capacity, 4), np.uint32),
            "values": np.zeros((capacity, runs), np.uint32),
        }
        job = _Recording(
            *(runs, len(inputs), len(outputs), capacity, with_memory, _LOOP, RAM, RAM_BYTES),
            **{name: array.ctypes.data for name, array in arrays.items()},
        )
        engine = extension.cortex_m4()
        engine.mem_map(CODE, CODE_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        engine.mem_write(CODE, bytes(self._code))
        engine.mem_map_ptr(RAM, RAM_BYTES, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE, job.ram)
        status = _recorder().record(extension.handle(engine), ctypes.byref(job))
        if status == _DIVERGED:
            raise DataDependentError(self.describe(job.last_pc))
        if status != 0:
            reason = "too long to record" if status == _TOO_LONG else unicorn.UcError(status)
            raise ToolError(f"{entry} stopped at {self._elf.locate(job.last_pc)}: {reason}")
        found = arrays["events"][: job.event_count].tolist()
        # The accesses of a step were met in order, but its registers only once they changed.
        ranks = [
            (step, (place + 1) * (kind == Kind.REGISTER_CHANGE)) for step, _, kind, place in found
        ]
        in_order = sorted(enumerate(found), key=lambda item: ranks[item[0]])
        events = [
            Event(pc, Kind(kind), place, arrays["values"][row])
            for row, (_, pc, kind, place) in in_order
        ]
        return events, arrays["output_words"]
