"""One board's peripherals, from reset, behind their addresses."""

from dataclasses import dataclass

from mqtesla.sim.binding import CoreState, RngState
from mqtesla.sim.boards import Board
from mqtesla.sim.bus import Peripheral, Violation
from mqtesla.sim.gpio import Port
from mqtesla.sim.system import Dwt, SystemControl

_PERIPHERAL_SIZE = 0x400


@dataclass(frozen=True)
class Pulse:
    """What ran while the trigger pin was high."""

    first_instruction: int
    instructions: int
    cycles: int
    trace_hash: int  # of instruction and data addresses, if the machine traces


class Chip:
    def __init__(
        self, board: Board, core: CoreState, rng: RngState, dead_oscillators: frozenset[str]
    ) -> None:
        family = board.family
        self.clocks = family.clocks(core, board.hse_hz, board.hse_is_crystal, dead_oscillators)
        ports = {name: Port(name, modes) for name, (_, modes) in family.ports.items()}
        self.serial = family.serial(board.serial, core, self.clocks, ports[board.serial.tx.port])
        self.system = SystemControl(core)
        self.pulses: list[Pulse] = []
        self._core = core
        self._rng = rng
        self._trigger_port = ports[board.trigger.port]
        self._trigger_pin = board.trigger.number
        self._last_clock_read: tuple[int, int] | None = None
        self._raised_at: tuple[int, int] | None = None
        self.peripherals: dict[int, Peripheral] = {
            family.rcc_base: self.clocks,
            family.flash_interface_base: self.clocks.flash,
            family.power_base: self.clocks.power,
            board.serial.base: self.serial,
            SystemControl.BASE: self.system,
            Dwt.BASE: Dwt(core, self.system),
            **{family.ports[name][0]: port for name, port in ports.items()},
        }
        rng.control = rng.errors = 0
        self._settle()

    @property
    def triggered(self) -> bool:
        return self._raised_at is not None

    def read(self, address: int, size: int) -> int:
        peripheral, offset = self._find(address, size)
        value = peripheral.read(offset)
        if peripheral is self.clocks and (offset, value) != self._last_clock_read:
            self._last_clock_read = offset, value
            self._settle()  # an oscillator may have become ready
        return value

    def write(self, address: int, size: int, value: int) -> None:
        peripheral, offset = self._find(address, size)
        peripheral.write(offset, value)
        if peripheral is not self.serial:
            self._settle()

    def _find(self, address: int, size: int) -> tuple[Peripheral, int]:
        offset = address % _PERIPHERAL_SIZE
        peripheral = self.peripherals.get(address - offset)
        if peripheral is None or offset not in peripheral.registers or size != 4:
            raise Violation(f"no model covers an access of {size} bytes at {address:#010x}")
        if not self.clocks.feeds(peripheral.name):
            raise Violation(f"{peripheral.name} was used without its clock")
        return peripheral, offset

    def _settle(self) -> None:
        self.clocks.check()
        self.serial.settings_changed()
        self._rng.bus_clock = self.clocks.feeds("RNG")
        self._rng.cycles_per_word = self.clocks.rng_cycles_per_word()
        self._watch_trigger()

    def _watch_trigger(self) -> None:
        core = self._core
        high = self._trigger_port.drives_high(self._trigger_pin)
        if high and self._raised_at is None:
            self._raised_at = core.instructions, core.cycles
            core.trace_hash = 0
        elif not high and self._raised_at is not None:
            first, cycle = self._raised_at
            self.pulses.append(
                Pulse(first, core.instructions - first, core.cycles - cycle, core.trace_hash)
            )
            self._raised_at = None
