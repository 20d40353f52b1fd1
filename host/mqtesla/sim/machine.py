"""A board that runs a flash image from reset."""

import copy
import ctypes
import hashlib
import os
import struct
from dataclasses import dataclass
from enum import Enum, auto

import unicorn
from unicorn import arm_const
from unicorn.unicorn_py3.unicorn import UcContext

from mqtesla.sim import binding, extension, signals, system
from mqtesla.sim.binding import RngFault, Trap
from mqtesla.sim.boards import FLASH_BASE, Board
from mqtesla.sim.bus import Violation
from mqtesla.sim.chip import Chip

FOREVER = 2**63
_NO_ADDRESS = 0xFFFFFFFF
_REGISTER_WINDOWS = ((0x40000000, 0x10000000), (0xE0000000, 0x100000))
_TRANSLATION_BUFFER_BYTES = 32 << 20
_HARD_FAULT = 3
_RETURN_TO_THREAD = 0xFFFFFFF9
_THUMB_STATE = 1 << 24
_FRAME = ("R0", "R1", "R2", "R3", "R12", "LR", "PC", "XPSR")
_NOPS = {2: bytes.fromhex("00bf"), 4: bytes.fromhex("aff30080")}
_TRAPS = {
    Trap.FPU_DISABLED: "an FPU instruction ran before CPACR enabled the FPU",
    Trap.UNALIGNED: "a load or store of several words was not aligned",
    Trap.RNG_UNCLOCKED: "RNG was used without its clock",
    Trap.RNG_NOT_READY: "RNG_DR was read before it held a word",
    Trap.RNG_REGISTER: "RNG has no such register",
}


class Stop(Enum):
    LIMIT = auto()
    IDLE = auto()  # the firmware waits for the host
    BREAKPOINT = auto()


@dataclass(frozen=True)
class Snapshot:
    registers: UcContext
    ram: dict[int, bytes]
    core: bytes
    rng: bytes
    chip: Chip


class Machine:
    """`seed` fixes the generator's noise and the junk in RAM. `trace` hashes every address, and
    checks alignment, at a tenth of the speed."""

    def __init__(
        self,
        board: Board,
        image: bytes,
        *,
        seed: bytes | None = None,
        trace: bool = False,
        dead_oscillators: frozenset[str] = frozenset(),
    ) -> None:
        flash_size = board.family.flash_size
        if len(image) > flash_size:
            raise Violation(f"the image has {len(image)} bytes, the flash {flash_size}")
        self.board = board
        self._seed = os.urandom(32) if seed is None else seed
        self._dead_oscillators = dead_oscillators
        self._bad_address = 0
        self._violation: Violation | None = None
        # One spare halfword lets the decoder look past the last instruction.
        self._flash = ctypes.create_string_buffer(image.ljust(flash_size, b"\xff"), flash_size + 2)
        self._blocks = ctypes.create_string_buffer(flash_size // 2 * binding.BLOCK_COST_BYTES)
        self._ram = {base: ctypes.create_string_buffer(size) for base, size in board.family.ram}
        self.core = binding.Core(
            flash=ctypes.addressof(self._flash),
            blocks=ctypes.addressof(self._blocks),
            flash_size=flash_size,
            tracing=trace,
        )
        self._rng = binding.Rng(
            cpu=ctypes.pointer(self.core), refill_noise=binding.RefillNoise(self._refill_noise)
        )
        self.state: binding.CoreState = self.core.state
        self.rng: binding.RngState = self._rng.state
        self._engine = extension.cortex_m4()
        self._connect()
        self._registers_at_reset = self._engine.context_save()
        self.reset(junk=True)

    @property
    def instructions(self) -> int:
        return int(self.state.instructions)

    @property
    def cycles(self) -> int:
        return int(self.state.cycles)

    def register(self, name: str) -> int:
        return int(self._engine.reg_read(getattr(arm_const, f"UC_ARM_REG_{name.upper()}")))

    def set_register(self, name: str, value: int) -> None:
        self._engine.reg_write(getattr(arm_const, f"UC_ARM_REG_{name.upper()}"), value)

    def read_memory(self, address: int, size: int) -> bytes:
        return bytes(self._engine.mem_read(address, size))

    def write_memory(self, address: int, data: bytes) -> None:
        self._engine.mem_write(address, data)

    def ram(self) -> dict[int, bytes]:
        """Every bank, by its address."""
        return {base: bank.raw for base, bank in self._ram.items()}

    def reset(self, *, junk: bool = False) -> None:
        """The reset pin, which leaves RAM as it is; with `junk`, a power cycle."""
        if junk:
            for base, bank in self._ram.items():
                bank.raw = self._noise(f"junk {base} {self.cycles}", len(bank))
        self._engine.context_restore(self._registers_at_reset)
        self.chip = Chip(self.board, self.state, self.rng, self._dead_oscillators)
        stack, entry = struct.unpack("<II", self.read_memory(FLASH_BASE, 8))
        self.set_register("SP", stack)
        self._jump(entry)

    def inject_rng_fault(self, fault: RngFault, after_words: int = 0, times: int = FOREVER) -> None:
        self.rng.fault = fault
        self.rng.fault_after = self.rng.words + after_words
        self.rng.fault_times = times

    def run(self, instructions: int, until: int | None = None) -> Stop:
        """Runs whole blocks of straight-line code: at least one, then up to `instructions`.

        It stops early when the firmware is idle, or reaches the function at `until`.
        """
        self.state.may_stop = False
        return self._run_to(self.instructions + instructions, until)

    def skip_instruction(self, number: int) -> int | None:
        """Runs until `number` instructions have run in all, and turns the next one into a NOP.

        Returns its address, or None if the firmware became idle first.
        """
        if number < self.instructions:
            raise ValueError(f"instruction {number} has already run")
        self.state.may_stop = True
        if self._run_to(number, None) is Stop.IDLE:
            return None
        address = self.register("PC")
        for _ in range(number - self.instructions):
            address += self._instruction_size(address)
        original = self.read_memory(address, self._instruction_size(address))
        block = self.register("PC")
        self._patch(block, address, _NOPS[len(original)])
        try:
            self.run(0)
        finally:
            self._patch(block, address, original)
        return address

    def snapshot(self) -> Snapshot:
        registers = self._engine.context_save()
        chip = self._copy(self.chip)
        return Snapshot(registers, self.ram(), bytes(self.state), bytes(self.rng), chip)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a snapshot of this machine."""
        self._engine.context_restore(snapshot.registers)
        for base, contents in snapshot.ram.items():
            self._ram[base].raw = contents
        ctypes.memmove(ctypes.addressof(self.state), snapshot.core, len(snapshot.core))
        ctypes.memmove(ctypes.addressof(self.rng), snapshot.rng, len(snapshot.rng))
        self.chip = self._copy(snapshot.chip)

    def _connect(self) -> None:
        engine = self._engine
        engine.ctl_set_tcg_buffer_size(_TRANSLATION_BUFFER_BYTES)
        engine.ctl_exits_enabled(True)  # with none set, only the block hook ends a run
        executable = unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC
        for base in (FLASH_BASE, 0):
            engine.mem_map_ptr(base, self.core.flash_size, executable, self.core.flash)
        writable = unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
        for base, bank in self._ram.items():
            engine.mem_map_ptr(base, len(bank), writable, ctypes.addressof(bank))
        for base, size in _REGISTER_WINDOWS:
            engine.mmio_map(base, size, self._on_read, base, self._on_write, base)
        engine.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._on_bad_access)
        hooks, handle = binding.hooks(), extension.handle(engine)
        error = hooks.core_attach(handle, ctypes.byref(self.core))
        if error := error or hooks.rng_attach(handle, ctypes.byref(self._rng)):
            raise unicorn.UcError(error)

    def _on_read(self, _: unicorn.Uc, offset: int, size: int, base: int) -> int:
        try:
            return self.chip.read(base + offset, size)
        except Violation as violation:
            self._stop_for(violation)
            return 0

    def _on_write(self, _: unicorn.Uc, offset: int, size: int, value: int, base: int) -> None:
        try:
            self.chip.write(base + offset, size, value)
        except Violation as violation:
            self._stop_for(violation)

    def _stop_for(self, violation: Violation) -> None:
        """An exception cannot pass through Unicorn, so it waits for the end of the block."""
        self._violation = self._violation or violation
        self.state.limit = 0

    def _on_bad_access(self, _: unicorn.Uc, access: int, address: int, *rest: object) -> bool:
        self._bad_address = address
        return False

    def _noise(self, purpose: str, size: int) -> bytes:
        return hashlib.shake_256(purpose.encode() + b"\0" + self._seed).digest(size)

    def _refill_noise(self) -> None:
        noise = self._noise(f"generator {self.rng.words}", 4 * binding.NOISE_WORDS)
        ctypes.memmove(self.rng.noise, noise, len(noise))

    def _copy(self, chip: Chip) -> Chip:
        return copy.deepcopy(chip, {id(self.state): self.state, id(self.rng): self.rng})

    def _in_flash(self, address: int) -> bool:
        return bool(address & ~FLASH_BASE < self.core.flash_size)

    def _jump(self, vector: int) -> None:
        if not vector & 1 or not self._in_flash(vector):
            raise Violation(f"the vector {vector:#010x} is not Thumb code in flash")
        self.set_register("PC", vector)

    def _run_to(self, limit: int, until: int | None) -> Stop:
        state = self.state
        state.limit = limit
        state.breakpoint = _NO_ADDRESS if until is None else until
        state.trap = Trap.NONE
        while error := self._emulate():
            self._enter_hard_fault(error)
        violation, self._violation = self._violation, None
        if violation:
            raise violation
        if state.trap:
            raise Violation(_TRAPS[Trap(state.trap)])
        if self.chip.serial.idle and not state.limit:
            return Stop.IDLE
        return Stop.BREAKPOINT if self.register("PC") == until else Stop.LIMIT

    def _emulate(self) -> unicorn.UcError | None:
        try:
            with signals.deferred():
                self._engine.emu_start(self.register("PC") | 1, _NO_ADDRESS)
        except unicorn.UcError as error:
            return error
        return None

    def _fault_status(self, error: unicorn.UcError) -> int:
        if not self._in_flash(self.register("PC")):
            return system.INSTRUCTION_BUS_ERROR
        if error.errno in (unicorn.UC_ERR_INSN_INVALID, unicorn.UC_ERR_EXCEPTION):
            return system.UNDEFINED_INSTRUCTION
        if self._bad_address in self.chip.system.forbidden():
            return system.DATA_ACCESS_VIOLATION
        return system.DATA_BUS_ERROR

    def _enter_hard_fault(self, error: unicorn.UcError) -> None:
        """Every fault escalates, as it does while the other fault handlers are disabled."""
        if self.register("IPSR") == _HARD_FAULT:
            raise Violation(f"the core locked up: a fault inside the fault handler ({error})")
        status = self._fault_status(error)
        frame = struct.pack("<8I", *(self.register(name) for name in _FRAME))
        stack = (self.register("SP") - len(frame)) % 2**32 & ~7
        banks = self.board.family.ram
        if any(base <= stack <= base + size - len(frame) for base, size in banks):
            self.write_memory(stack, frame)
        else:
            status |= system.STACKING_VIOLATION
        registers = self.chip.system.registers
        registers[system.SystemControl.CFSR] |= status
        self.set_register("SP", stack)
        self.set_register("LR", _RETURN_TO_THREAD)
        self.set_register("XPSR", _THUMB_STATE | _HARD_FAULT)
        table = registers[system.SystemControl.VTOR]
        self._jump(int.from_bytes(self.read_memory(table + 4 * _HARD_FAULT, 4), "little"))

    def _instruction_size(self, address: int) -> int:
        return 4 if self.read_memory(address + 1, 1)[0] >= 0xE8 else 2

    def _patch(self, block: int, address: int, code: bytes) -> None:
        flash_size = self.core.flash_size
        ctypes.memmove(self.core.flash + address % flash_size, code, len(code))
        cost = self.core.blocks + block % flash_size // 2 * binding.BLOCK_COST_BYTES
        ctypes.memset(cost, 0, binding.BLOCK_COST_BYTES)
        self._engine.ctl_remove_cache(block, address + len(code))
