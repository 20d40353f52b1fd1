"""One signing on the virtual board, run again and again with one instruction skipped."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from mqtesla.builder import Firmware
from mqtesla.device import Device
from mqtesla.emulation.elf import Elf
from mqtesla.errors import ToolError
from mqtesla.faults.replay import Replay
from mqtesla.sim.boards import BOARDS, FLASH_BASE
from mqtesla.sim.link import SLICE_INSTRUCTIONS, MachineLink
from mqtesla.sim.machine import FOREVER, Machine, Stop

_NOISE_SEED = b"faults"
_PATIENCE = 15  # a run may take this many times as long as the undisturbed one


class Outcome(Enum):
    GOOD = "a good signature"
    ERROR = "an error"
    STOPPED = "a fault or no end"
    INVALID = "an invalid signature"
    REJECTED = "a rejected z"


UNSAFE = (Outcome.INVALID, Outcome.REJECTED)


@dataclass(frozen=True)
class Call:
    """Instructions are numbered from the start of the signing."""

    first: int
    end: int
    result: int


def entry_of(firmware: Firmware) -> str:
    """The function that is disturbed."""
    elf = Elf(firmware.elf)
    return next(name for name in firmware.config.parameters.stages.signing if name in elf)


class _ReachedError(Exception):
    """Leaves the host's wait for a reply, with the board stopped."""


class _StoppingLink(MachineLink):
    address: int | None = None

    def advance(self) -> Stop:
        stop = self.machine.run(SLICE_INSTRUCTIONS, self.address)
        if stop is Stop.BREAKPOINT:
            raise _ReachedError
        return stop


class Signing:
    """The release firmware, held at the start of a signing. Equal arguments, equal runs."""

    def __init__(self, firmware: Firmware, *, checked: bool) -> None:
        self.elf = Elf(firmware.elf)
        self.landmarks = firmware.config.parameters.landmarks
        board, image = BOARDS[firmware.config.board], firmware.bin.read_bytes()
        keys = Device(MachineLink(Machine(board, image, seed=_NOISE_SEED))).keygen()
        self._public_key = FLASH_BASE + len(image)
        self._machine = machine = Machine(board, image + keys.public_key, seed=_NOISE_SEED)
        link = _StoppingLink(machine)
        device = Device(link)
        device.import_key(keys.secret_key)
        link.address = self.elf[entry_of(firmware)].address
        with suppress(_ReachedError):
            device.sign(b"")

        self._signature, self._digest = machine.register("R0"), machine.register("R1")
        self._known = [machine.register("R2") + at for at in self.landmarks.checked_in_key]
        self._blank = bytes(device.parameters.signature_bytes)
        self._return = machine.register("LR") & ~1
        options, self._workspace = struct.unpack(
            "<II", machine.read_memory(machine.register("SP"), 8)
        )
        public_key = struct.pack("<I", self._public_key if checked else 0)
        machine.write_memory(options + self.landmarks.public_key_option, public_key)
        machine.write_memory(self._signature, self._blank)
        self._start = machine.snapshot()
        self._origin = machine.instructions
        self.choose_message(0)

    def choose_message(self, number: int) -> None:
        """Sets the digest, and runs the signing undisturbed to learn its `length`."""
        machine = self._machine
        self._start_message(number)
        self._start = machine.snapshot()
        self._replay = Replay(machine)
        self._judged: dict[bytes, Outcome] = {}
        machine.run(FOREVER // 2, self._return)
        self.length = machine.instructions - self._origin
        if self._judge(returned=True) is not Outcome.GOOD:
            raise ToolError("the undisturbed signing gave no good signature")

    def _start_message(self, number: int) -> None:
        self._machine.restore(self._start)
        self._machine.write_memory(self._digest, struct.pack("<I", number))

    def verdicts(self, number: int) -> Iterator[int]:
        """Those of another message, which is signed only as far as they are taken."""
        machine = self._machine
        self._start_message(number)
        address = self.elf[self.landmarks.decision].address
        while machine.run(self.length, address) is Stop.BREAKPOINT:
            machine.run(self.length, machine.register("LR") & ~1)
            yield machine.register("R0")

    def calls_of(self, function: str) -> list[Call]:
        if function not in self.elf:  # the lean plan expands no whole matrix
            return []
        machine, calls = self._machine, []
        machine.restore(self._start)
        address = self.elf[function].address
        while machine.run(self._origin + self.length - machine.instructions, address) is (
            Stop.BREAKPOINT
        ):
            first = machine.instructions - self._origin
            machine.run(self.length, machine.register("LR") & ~1)
            calls.append(Call(first, machine.instructions - self._origin, machine.register("R0")))
        return calls

    def blocks(self, call: Call) -> list[list[range]]:
        return self._replay.blocks(call.first, call.end)

    def run_skipping(self, number: int) -> tuple[Outcome, int]:
        """Also returns the skipped address. Ascending numbers are the fastest."""
        returned, address = self._replay.skipping(number, self._return, _PATIENCE * self.length)
        return self._judge(returned=returned), address

    def _judge(self, *, returned: bool) -> Outcome:
        """A rejected z in the caller's buffer counts whatever the call says."""
        succeeded = returned and self._machine.register("R0") == 0
        output = self._machine.read_memory(self._signature, len(self._blank))
        if output not in self._judged:
            self._judged[output] = self._classify(output)
        if succeeded or self._judged[output] is Outcome.REJECTED:
            return self._judged[output]
        return Outcome.ERROR if returned else Outcome.STOPPED

    def _classify(self, output: bytes) -> Outcome:
        """By the library's verifiers, on a board that no fault has touched."""
        digest, key, work = self._digest, self._public_key, self._workspace
        if self._passes(self.landmarks.check, output, digest, key, *self._known, work, 0):
            return Outcome.GOOD
        if self._passes(self.landmarks.verifier, output, len(output), digest, key, work):
            return Outcome.REJECTED
        return Outcome.INVALID

    def _passes(self, verifier: str, output: bytes, *arguments: int) -> bool:
        machine = self._machine
        machine.restore(self._start)
        machine.write_memory(self._signature, output)
        for index, value in enumerate((self._signature, *arguments[:3])):
            machine.set_register(f"R{index}", value)
        on_stack = arguments[3:]
        machine.write_memory(machine.register("SP"), struct.pack(f"<{len(on_stack)}I", *on_stack))
        machine.set_register("PC", self.elf[verifier].address | 1)
        machine.run(FOREVER // 2, self._return)
        return machine.register("R0") == 0
