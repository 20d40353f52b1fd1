"""Cortex-M4 code for the linear steps of Keccak-f[1600], on bit-interleaved lanes."""

from typing import NamedTuple

from keccak_constants import rho_offsets
from thumb import Code, Value


class Word(NamedTuple):
    """The even (half 0) or odd (half 1) bits of lane (x, y)."""

    x: int
    y: int
    half: int


Column = tuple[int, int]  # x and half
HalfRow = tuple[int, int]  # y and half

STANDARD_ORDER = [Word(x, y, half) for y in range(5) for x in range(5) for half in range(2)]


def source(target: Word) -> tuple[Word, int]:
    """The word that rho and pi move to `target`, and how far they rotate it left."""
    x, y = (target.x + 3 * target.y) % 5, target.x
    offset = rho_offsets()[x, y]
    half = (target.half + offset) % 2
    return Word(x, y, half), (offset + half) // 2


def add_to_parity(code: Code, parity: dict[Column, Value], word: Word, value: Value) -> None:
    """Gives up the register of `value`."""
    column = word.x, word.half
    if column in parity:
        parity[column] = code.xor(parity[column].register, parity[column], value)
        code.release(value)
    else:
        parity[column] = value


def theta_effect(code: Code, parity: dict[Column, Value]) -> dict[Column, Value]:
    """Turns the ten parities into the ten words D that theta adds. None owes a rotation."""
    code.emit("@ theta: D[x] = C[x - 1] ^ (C[x + 1] rotated by 1)")
    effect = {}
    # In this order each D takes the last use of one parity, but for the first and the last.
    for step in range(10):
        x, half = 2 * step % 5, step % 2
        left, right = parity[(x - 1) % 5, half], parity[(x + 1) % 5, 1 - half]
        out = left.register if step else code.take()
        effect[x, half] = code.settle(code.xor(out, left, right.rotated(1 - half)))
    code.release(right)
    return effect
