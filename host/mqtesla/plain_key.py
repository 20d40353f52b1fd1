"""The standard encoding of a secret key (docs/formats.md)."""

from typing import NamedTuple

from mqtesla.errors import InputError
from mqtesla.sets import SEED_BYTES, ParameterSet, check_length

OUT_OF_BOUNDS = "the secret key is outside the bounds on s and e: it is damaged, or of another set"
_GROUP = 8  # coefficients that fill whole bytes at any width


class PlainKey(NamedTuple):
    coefficients: list[int]  # of s, then of e_1 .. e_k
    seed_a: bytes
    seed_y: bytes
    key_hash: bytes


def decode(parameters: ParameterSet, secret_key: bytes) -> PlainKey:
    """Refuses a key of the wrong length or outside the bounds."""
    check_length(parameters, "secret key", len(secret_key), "the secret key")
    width = parameters.s_bits
    end = (parameters.k + 1) * parameters.n * width // 8
    groups = (int.from_bytes(secret_key[at : at + width], "little") for at in range(0, end, width))
    fields = ((group >> j * width) % 2**width for group in groups for j in range(_GROUP))
    coefficients = [each - 2**width if each >> width - 1 else each for each in fields]
    _check_bounds(parameters, coefficients)
    seed_a, rest = secret_key[end : end + SEED_BYTES], secret_key[end + SEED_BYTES :]
    return PlainKey(coefficients, seed_a, rest[:SEED_BYTES], rest[SEED_BYTES:])


def encode(parameters: ParameterSet, key: PlainKey) -> bytes:
    """Refuses a key outside the bounds."""
    _check_bounds(parameters, key.coefficients)
    width, values = parameters.s_bits, key.coefficients
    groups = (
        sum(each % 2**width << j * width for j, each in enumerate(values[at : at + _GROUP]))
        for at in range(0, len(values), _GROUP)
    )
    packed = b"".join(group.to_bytes(width, "little") for group in groups)
    return packed + key.seed_a + key.seed_y + key.key_hash


def _check_bounds(parameters: ParameterSet, coefficients: list[int]) -> None:
    n, limit = parameters.n, 2 ** (parameters.s_bits - 1)
    for index, bound in enumerate([parameters.s, *[parameters.e] * parameters.k]):
        polynomial = coefficients[index * n : (index + 1) * n]
        largest = sorted(map(abs, polynomial))[-parameters.h :]
        if sum(largest) > bound or not all(-limit <= each < limit for each in polynomial):
            raise InputError(OUT_OF_BOUNDS)
