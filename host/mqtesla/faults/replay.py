"""Runs a machine again and again from one point, with one instruction skipped."""

from collections import defaultdict

from mqtesla.sim.bus import Violation
from mqtesla.sim.machine import Machine, Stop

_NEAR = 10_000  # instructions; longer than any block of straight-line code


class Replay:
    """Instructions are numbered from where the machine stands now."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._origin = machine.instructions
        self._start = self._near = machine.snapshot()
        self._near_number = 0

    @property
    def number(self) -> int:
        return self._machine.instructions - self._origin

    def rewind(self) -> None:
        self._machine.restore(self._start)

    def blocks(self, first: int, end: int) -> list[list[range]]:
        """For each piece of straight-line code, the numbers of the instructions of each run."""
        runs = defaultdict(list)
        self.rewind()
        if first > _NEAR:
            self._machine.run(first - _NEAR)
        while (start := self.number) < end:
            address = self._machine.register("PC")
            self._machine.run(0)
            if self.number > first:
                runs[address].append(range(start, self.number))
        return list(runs.values())

    def skipping(self, number: int, until: int, patience: int) -> tuple[bool, int]:
        """Whether the run reached `until`, and the skipped address. Ascending numbers are fast."""
        machine = self._machine
        if number < self._near_number:
            self._near, self._near_number = self._start, 0
        machine.restore(self._near)
        if number - self._near_number > 2 * _NEAR:
            machine.run(number - self._near_number - _NEAR)
            self._near, self._near_number = machine.snapshot(), self.number
        address = 0
        try:
            address = machine.skip_instruction(self._origin + number) or 0
            arrived = machine.register("PC") == until
            return arrived or machine.run(patience, until) is Stop.BREAKPOINT, address
        except Violation:
            return False, address
