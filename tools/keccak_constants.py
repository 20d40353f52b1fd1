"""The constants of Keccak-f[1600], from their definitions, and the headers that hold them."""

from functools import reduce
from operator import xor


def round_constants() -> list[int]:
    """FIPS 202, algorithms 5 and 6."""
    constants, lfsr = [0] * 24, 1
    for step in range(24 * 7):
        constants[step // 7] |= (lfsr & 1) << (2 ** (step % 7) - 1)
        lfsr = (lfsr << 1) ^ (0x171 if lfsr & 0x80 else 0)
    return constants


def rho_offsets() -> dict[tuple[int, int], int]:
    """FIPS 202, algorithm 2."""
    offsets, x, y = {(0, 0): 0}, 1, 0
    for step in range(24):
        offsets[x, y] = (step + 1) * (step + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


def rotate(lane: int, bits: int) -> int:
    return (lane << bits | lane >> (64 - bits)) & (2**64 - 1)


def permute(lanes: list[int]) -> list[int]:
    for constant in round_constants():
        parity = [reduce(xor, lanes[x::5]) for x in range(5)]
        b = {}
        for (x, y), offset in rho_offsets().items():
            lane = lanes[x + 5 * y] ^ parity[x - 1] ^ rotate(parity[(x + 1) % 5], 1)
            b[y, (2 * x + 3 * y) % 5] = rotate(lane, offset)
        lanes = [
            b[x, y] ^ (~b[(x + 1) % 5, y] & b[(x + 2) % 5, y]) for y in range(5) for x in range(5)
        ]
        lanes[0] ^= constant
    return lanes


def interleave(lane: int) -> int:
    """Even bits to the low word, odd bits to the high word."""
    return sum((lane >> bit & 1) << (bit // 2 + 32 * (bit % 2)) for bit in range(64))


def round_constant_table() -> str:
    return "\n".join(f"    .quad {interleave(lane):#018x}" for lane in round_constants())


def initialiser(name: str, items: list[str], per_line: int = 4) -> str:
    rows = [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]
    return " \\\n".join([f"#define {name} {{", *(f"    {row}," for row in rows), "}"])


def lane_table(name: str, lanes: list[int]) -> str:
    return initialiser(name, [f"{lane:#018x}" for lane in lanes])


def backend_table(name: str, lanes: list[int]) -> str:
    interleaved = lane_table(name, [interleave(lane) for lane in lanes])
    return (
        f"#if MQT_HAS_KECCAK == MQT_BY_M4\n{interleaved}\n#else\n{lane_table(name, lanes)}\n#endif"
    )


def cshake128_header(domain: int) -> str:
    header = int.from_bytes(bytes([1, 168, 1, 0, 1, 16]), "little") | domain << 48
    return backend_table(f"MQT_CSHAKE128_DOMAIN_{domain}", permute([header] + [0] * 24))


def generate_for_gadgets() -> str:
    rho = [f"{rho_offsets()[x, y]:2}" for x in range(5) for y in range(5)]
    return f"""\
/* Constants of masked Keccak. Generated from tools/keccak_constants.py. */
#ifndef MQT_GADGETS_MASKED_KECCAK_TABLES_H
#define MQT_GADGETS_MASKED_KECCAK_TABLES_H

#include "backend.h"

/* clang-format off */
{initialiser("MQT_RHO_BY_COLUMN", rho, 5)}

{backend_table("MQT_IOTA_CONSTANTS", round_constants())}
/* clang-format on */

#endif
"""


def generate() -> str:
    rho = [f"{rho_offsets()[x, y]:2}" for y in range(5) for x in range(5)]
    headers = "\n\n".join(cshake128_header(256 * nonce) for nonce in range(5))
    return f"""\
/* Constants of Keccak and cSHAKE. Generated from tools/keccak_constants.py. */
#ifndef MQT_KECCAK_TABLES_H
#define MQT_KECCAK_TABLES_H

#include "backend.h"

/* clang-format off */
{lane_table("MQT_KECCAK_ROUND_CONSTANTS", round_constants())}

{initialiser("MQT_KECCAK_RHO", rho, 5)}

/* The state of cSHAKE128 after its header for each domain, in the backend's order of bits. */
{headers}
/* clang-format on */

#endif
"""
