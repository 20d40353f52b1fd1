"""A port of general-purpose pins, laid out alike on the STM32F4 and L4."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from mqtesla.sim.bus import Peripheral, Violation, bits

MODER, OTYPER, OSPEEDR, PUPDR, ODR, BSRR, AFRL, AFRH = 0, 4, 8, 0xC, 0x14, 0x18, 0x20, 0x24
_OUTPUT, _ALTERNATE = 1, 2
_DEBUG_PINS = (13, 14)


class Pin(NamedTuple):
    port: str
    number: int

    def __str__(self) -> str:
        return f"P{self.port[-1]}{self.number}"


class Port(Peripheral):
    RESET_VALUES: ClassVar[Mapping[int, int]] = dict.fromkeys(
        (MODER, OTYPER, OSPEEDR, PUPDR, ODR, BSRR, AFRL, AFRH), 0
    )

    def __init__(self, name: str, reset_modes: int) -> None:
        super().__init__(name)
        self.registers[MODER] = reset_modes

    def write(self, offset: int, value: int) -> None:
        if offset == BSRR:
            self.registers[ODR] = self.registers[ODR] & ~(value >> 16) | value & 0xFFFF
            return
        super().write(offset, value)
        if self.name == "GPIOA" and any(self.function(pin) != 0 for pin in _DEBUG_PINS):
            raise Violation("PA13 or PA14 was taken from the debug probe")

    def function(self, pin: int) -> int | None:
        """The alternate function that has the pin, if one does."""
        if bits(self.registers[MODER], 2 * pin, 2) != _ALTERNATE:
            return None
        return bits(self.registers[AFRH if pin >= 8 else AFRL], 4 * (pin % 8), 4)

    def drives_high(self, pin: int) -> bool:
        is_output = bits(self.registers[MODER], 2 * pin, 2) == _OUTPUT
        return is_output and bool(bits(self.registers[ODR] & ~self.registers[OTYPER], pin))
