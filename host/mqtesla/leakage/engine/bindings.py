"""Compiles the tracers, and mirrors the structures of trace.h, hooked.h and lockstep.h."""

import ctypes
from ctypes import c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from functools import cache

import numpy as np

from mqtesla.errors import ToolError
from mqtesla.leakage.engine.constants import FOLDER, C
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.sim import extension

COMPILER_FLAGS = ("-O3", "-march=native")
SITE = np.dtype(
    [("pc", "u4"), ("caller", "u4"), ("kind", "u1"), ("register", "u1"), ("revealed", "?")],
    align=True,
)


class Plan(ctypes.Structure):
    _fields_ = (
        ("ops", c_void_p),
        ("flash", c_char_p),
        *((name, c_uint32) for name in ("flash_bytes", "prepare", "run", "reveal")),
        *((name, c_uint32) for name in ("test_case", "state")),
    )


class Recording(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("samples", "sites")),
        *((name, c_uint64) for name in ("capacity", "count", "instructions", "path")),
        ("pc", c_uint32),
    )


class Output(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("sums", "rows")),
        *((name, c_uint64) for name in ("samples", "path")),
        ("pc", c_uint32),
    )


class DivergenceError(Exception):
    """Two traces took different branches or addresses: a leak that needs no statistics."""

    def __init__(self, what: str, pc: int | None) -> None:
        super().__init__(what)
        self.what = what
        self.pc = pc


@cache
def library() -> ctypes.CDLL:
    sources = sorted(FOLDER.glob("*.[ch]"))
    tracers = extension.load("leakage", sources, COMPILER_FLAGS)
    tracers.hooked_trace.argtypes = (c_void_p, c_void_p, c_void_p, c_void_p)
    tracers.lockstep_open.argtypes = tracers.lockstep_close.argtypes = (c_void_p,)
    tracers.lockstep_open.restype = c_void_p
    tracers.lockstep_trace.argtypes = (c_void_p, c_void_p, c_size_t, c_void_p)
    tracers.lockstep_read_ram.argtypes = (c_void_p, c_uint32, c_void_p)
    return tracers


def make_plan(image: Image, case: Case) -> Plan:
    if case.reveal is not None and case.reveal not in image.elf:
        raise ToolError(f"{case.name}: the image has no function {case.reveal}")
    return Plan(
        ops=ctypes.addressof(image.ops),
        flash=image.flash,
        flash_bytes=len(image.flash),
        prepare=image.elf["traced_prepare"].address,
        run=case.run,
        reveal=image.elf[case.reveal].address if case.reveal else 0,
        test_case=case.address,
        state=image.elf["traced_state"].address,
    )


_DIVERGENCES = {
    C["TRACE_BRANCH_VARIES"]: "branch",
    C["TRACE_ADDRESS_VARIES"]: "address",
}
_FAILURES = {
    C["TRACE_UNKNOWN_INSTRUCTION"]: "the tracers do not model this instruction",
    C["TRACE_BAD_ADDRESS"]: "the code left its memory",
    C["TRACE_PREPARE_FAILED"]: "preparing the case failed",
    C["TRACE_ENDLESS"]: "the code does not return",
}


def raise_for(status: int, pc: int, image: Image, case: Case) -> None:
    if status in _DIVERGENCES:
        raise DivergenceError(_DIVERGENCES[status], pc)
    if status == C["TRACE_PATH_VARIES"]:
        raise DivergenceError("branch or address", None)
    if status in _FAILURES:
        where = (
            f" at {image.elf.locate(pc)} ({image.instructions.get(pc, 'no code')})" if pc else ""
        )
        raise ToolError(f"{case.name}{where}: {_FAILURES[status]}")
