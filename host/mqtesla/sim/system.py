"""The Cortex-M4's own registers (ARMv7-M Architecture Reference Manual, B3 and C1)."""

from typing import ClassVar

from mqtesla.sim.binding import CoreState
from mqtesla.sim.bus import Peripheral, Violation, bits

# Bits of the configurable fault status register.
DATA_ACCESS_VIOLATION = 1 << 1
STACKING_VIOLATION = 1 << 4
INSTRUCTION_BUS_ERROR = 1 << 8
DATA_BUS_ERROR = 1 << 9
UNDEFINED_INSTRUCTION = 1 << 16


class SystemControl(Peripheral):
    BASE = 0xE000EC00
    VTOR, CCR, CFSR, CPACR, DEMCR = 0x108, 0x114, 0x128, 0x188, 0x1FC
    MPU_CTRL, MPU_RNR, MPU_RBAR, MPU_RASR = 0x194, 0x198, 0x19C, 0x1A0
    RESET_VALUES: ClassVar = {
        **dict.fromkeys((VTOR, CFSR, CPACR, DEMCR, MPU_CTRL, MPU_RNR, MPU_RBAR, MPU_RASR), 0),
        CCR: 0x200,
    }

    def __init__(self, core: CoreState) -> None:
        super().__init__("SCB")
        self._core = core
        core.fpu_enabled = False

    def write(self, offset: int, value: int) -> None:
        if offset == self.CFSR:
            value = self.registers[offset] & ~value
        elif offset == self.CPACR:
            self._core.fpu_enabled = bool(bits(value, 20) and bits(value, 22))
        elif offset == self.MPU_RNR and value:
            raise Violation("only region 0 of the MPU is modelled")
        elif offset == self.MPU_CTRL and bits(value, 0) and not bits(value, 2):
            raise Violation("the MPU was enabled without the default map (PRIVDEFENA)")
        super().write(offset, value)

    def forbidden(self) -> range:
        """The addresses that the MPU closes to all access."""
        attributes = self.registers[self.MPU_RASR]
        enabled = bits(self.registers[self.MPU_CTRL], 0) and bits(attributes, 0)
        if not enabled or bits(attributes, 24, 3):
            return range(0)
        size = 2 << bits(attributes, 1, 5)
        start = self.registers[self.MPU_RBAR] & -size
        return range(start, start + size)


class Dwt(Peripheral):
    BASE = 0xE0001000
    CTRL, CYCCNT = 0, 4
    RESET_VALUES: ClassVar = {CTRL: 0x40000000, CYCCNT: 0}

    def __init__(self, core: CoreState, system: SystemControl) -> None:
        super().__init__("DWT")
        self._core = core
        self._system = system
        self._updated_at = core.cycles

    def read(self, offset: int) -> int:
        self._catch_up()
        return super().read(offset)

    def write(self, offset: int, value: int) -> None:
        self._catch_up()
        super().write(offset, value)

    def _catch_up(self) -> None:
        if not bits(self._system.registers[SystemControl.DEMCR], 24):
            raise Violation("the DWT was used before TRCENA was set")
        if bits(self.registers[self.CTRL], 0):
            elapsed = self._core.cycles - self._updated_at
            self.registers[self.CYCCNT] = (self.registers[self.CYCCNT] + elapsed) % 2**32
        self._updated_at = self._core.cycles
