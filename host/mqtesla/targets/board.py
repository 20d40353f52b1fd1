"""A physical board: flashed through its probe, and reached through its serial port."""

from collections.abc import Iterator
from contextlib import contextmanager

from mqtesla.builder import Firmware
from mqtesla.hardware import ports, programmer
from mqtesla.hardware.boards import CONNECTIONS
from mqtesla.link import Link, SerialLink
from mqtesla.targets import Target


@contextmanager
def launch(firmware: Firmware, port: str | None) -> Iterator[Link]:
    board = firmware.config.board
    chosen = programmer.choose()
    if chosen:
        programmer.check_probe(chosen, board)
    # The port comes first, so that a board which could not be reached keeps its old image.
    with ports.open_port(port or ports.find(board)) as opened:
        if chosen:
            programmer.flash(chosen, firmware)
        yield SerialLink(opened)


TARGET = Target("board", tuple(CONNECTIONS), launch, parallel=False)
