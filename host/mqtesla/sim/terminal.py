"""Serves a virtual board on a pseudo-terminal, for any program that expects a serial port."""

import os
import select
import tty
from contextlib import suppress

from mqtesla.sim.link import SLICE_INSTRUCTIONS
from mqtesla.sim.machine import Machine, Stop

_IDLE_SECONDS = 0.05


class Terminal:
    def __init__(self) -> None:
        # Holding the far end open too lets programs come and go.
        self._board_end, self._host_end = os.openpty()
        tty.setraw(self._host_end)
        os.set_blocking(self._board_end, False)
        self.path = os.ttyname(self._host_end)

    def serve_a_while(self, machine: Machine) -> None:
        idle = machine.run(SLICE_INSTRUCTIONS) is Stop.IDLE
        serial = machine.chip.serial
        if serial.sent:
            with suppress(BlockingIOError):  # as on a wire, what nobody reads is lost
                os.write(self._board_end, serial.sent)
            serial.sent.clear()
        if select.select([self._board_end], [], [], _IDLE_SECONDS if idle else 0)[0]:
            serial.deliver(os.read(self._board_end, 4096))

    def close(self) -> None:
        os.close(self._board_end)
        os.close(self._host_end)
