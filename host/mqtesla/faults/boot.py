"""One boot of the virtual board with a forged slot, run again and again with one skip."""

from enum import Enum
from pathlib import Path

from mqtesla.emulation.elf import Elf
from mqtesla.errors import ToolError
from mqtesla.faults.replay import Replay
from mqtesla.sim.boards import BOARDS, FLASH_BASE
from mqtesla.sim.machine import Machine, Stop

BOARD = "stm32f4discovery"
_KEY_OFFSET, _SLOT_OFFSET = 0x10000, 0x20000  # as examples/bootloader
_LONGEST_BOOT = 200_000_000  # instructions
_PATIENCE = 4  # times the undisturbed refusal, which makes one pass where an acceptance makes two


class Verdict(Enum):
    REFUSED = "refused"
    STOPPED = "a fault or no end"
    ACCEPTED = "accepted"


class Boot:
    """A boot loader, from the return of hal_start to the call that prints its verdict."""

    def __init__(self, program: Path, public_key: bytes, slot: bytes) -> None:
        self.elf = Elf(program)
        flash = program.with_suffix(".bin").read_bytes().ljust(_KEY_OFFSET, b"\xff") + public_key
        self._flash = flash.ljust(_SLOT_OFFSET, b"\xff") + slot
        self._machine = machine = Machine(BOARDS[BOARD], self._flash, seed=b"faults")
        self._end = self.elf["console_halt"].address
        self._run_to(self.elf["hal_start"].address)
        self._run_to(machine.register("LR") & ~1)
        self._replay = Replay(machine)
        self._run_to(self._end)
        self.length = self._replay.number
        self.undisturbed = self._verdict(arrived=True)

    def blocks(self) -> list[list[range]]:
        return self._replay.blocks(0, self.length)

    def run_skipping(self, number: int) -> tuple[Verdict, int]:
        """Also returns the skipped address."""
        arrived, address = self._replay.skipping(number, self._end, _PATIENCE * self.length)
        return self._verdict(arrived=arrived), address

    def _run_to(self, address: int) -> None:
        if self._machine.run(_LONGEST_BOOT, address) is not Stop.BREAKPOINT:
            raise ToolError(f"the undisturbed boot never reached {self.elf.locate(address)}")

    def _verdict(self, *, arrived: bool) -> Verdict:
        """By what has been printed or is about to be. Printing it would take most of the time."""
        offset = self._machine.register("R0") & ~FLASH_BASE
        text = self._flash[offset : offset + len("accepted")] if arrived else b""
        if b"accepted" in self._machine.chip.serial.sent + text:
            return Verdict.ACCEPTED
        return Verdict.REFUSED if text.startswith(b"refused") else Verdict.STOPPED
