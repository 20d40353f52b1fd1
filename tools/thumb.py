"""What the generators of Cortex-M4 assembly share: registers and words with a rotation owed."""

from dataclasses import dataclass

LR = 14


def name(register: int) -> str:
    return "lr" if register == LR else f"r{register}"


@dataclass(frozen=True)
class Value:
    """A word in a register. It is right once rotated left by `owed` bits."""

    register: int
    owed: int = 0

    def __str__(self) -> str:
        return name(self.register)

    def rotated(self, bits: int) -> "Value":
        """Rotates left for free: a later instruction's barrel shifter pays."""
        return Value(self.register, (self.owed + bits) % 32)


class Code:
    """Straight-line code. r0 walks through memory; the other 13 registers are handed out."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.free = {*range(1, 13), LR}

    def emit(self, line: str) -> None:
        self.lines.append(f"    {line}")

    def take(self) -> int:
        register = min(self.free)
        self.free.remove(register)
        return register

    def release(self, *values: Value) -> None:
        self.free.update(value.register for value in values)

    def load_next(self, owed: list[int]) -> list[Value]:
        """Loads the next words at r0 with one instruction."""
        values = [Value(self.take(), bits) for bits in owed]
        self.emit(f"ldm r0!, {{{', '.join(map(str, values))}}}")
        return values

    def operate(self, operation: str, out: int, first: Value, second: Value) -> Value:
        """The result owes what `first` owes."""
        shift = (first.owed - second.owed) % 32
        rotation = f", ror #{shift}" if shift else ""
        self.emit(f"{operation} {name(out)}, {first}, {second}{rotation}")
        return Value(out, first.owed)

    def xor(self, out: int, first: Value, second: Value) -> Value:
        """The result owes nothing if either operand owes nothing."""
        if first.owed and not second.owed:
            first, second = second, first
        return self.operate("eor", out, first, second)

    def settle(self, value: Value) -> Value:
        if value.owed:
            self.emit(f"ror {value}, {value}, #{32 - value.owed}")
        return Value(value.register)

    def __str__(self) -> str:
        return "\n".join(self.lines)
