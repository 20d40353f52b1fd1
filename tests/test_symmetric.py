"""SHAKE, cSHAKE, ChaCha8 and wiping, as C and as Cortex-M4 assembly."""

import hashlib
import subprocess
import sys

import pytest
from Crypto.Cipher import ChaCha20
from Crypto.Hash import cSHAKE128, cSHAKE256

import c_program

both_backends = pytest.mark.parametrize("qemu", [False, True], ids=["c", "assembly"])
MESSAGE = bytes((i**3 + i // 7) % 256 for i in range(520))


def xof(rate, domain, message, length):
    if domain < 0:
        return {168: hashlib.shake_128, 136: hashlib.shake_256}[rate](message).digest(length)
    cshake = {168: cSHAKE128, 136: cSHAKE256}[rate]
    return cshake.new(message, custom=domain.to_bytes(2, "little")).read(length)


@both_backends
def test_shake_equals_hashlib_and_pycryptodome(qemu):
    lines = c_program.run("test_shake", qemu=qemu).splitlines()
    assert len(lines) == 3 * 339
    for line in lines:
        kind, *numbers, output = line.split()
        rate, domain, length = map(int, numbers)
        wanted = 40 if kind == "digest" else len(MESSAGE) - length
        assert output == xof(rate, domain, MESSAGE[:length], wanted).hex(), numbers


def words(data):
    return [int.from_bytes(data[i : i + 4], "little") for i in range(0, len(data), 4)]


def chacha_block(key, counter, rounds):
    start = [*words(b"expand 32-byte k"), *key, counter, 0, 0, 0]
    x = list(start)
    for number in range(rounds):
        for column in range(4):
            a, b, c, d = (4 * row + (column + row * (number % 2)) % 4 for row in range(4))
            for total, term, out, bits in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
                x[total] = (x[total] + x[term]) % 2**32
                mixed = x[out] ^ x[total]
                x[out] = (mixed << bits | mixed >> (32 - bits)) % 2**32
    return [(first + last) % 2**32 for first, last in zip(start, x, strict=True)]


def test_chacha_model_with_20_rounds_equals_pycryptodome():
    stream = ChaCha20.new(key=MESSAGE[:32], nonce=bytes(8)).encrypt(bytes(128))
    assert chacha_block(words(MESSAGE[:32]), 1, 20) == words(stream[64:])


@both_backends
def test_chacha8_equals_the_model(qemu):
    lines = c_program.run("test_chacha", order=1, qemu=qemu).splitlines()
    assert len(lines) == 10
    for blocks, line in enumerate(lines):
        numbers = [int(word) for word in line.split()]
        key, stream = numbers[:8], numbers[8:]
        assert stream == [word for i in range(blocks) for word in chacha_block(key, i, 8)]


@both_backends
def test_wipe(qemu):
    c_program.run("test_wipe", qemu=qemu)


def test_generated_keccak_sources_are_current(tmp_path):
    generator = c_program.ROOT / "tools/generate_keccak.py"
    subprocess.run([sys.executable, generator, tmp_path], check=True)
    fresh = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert fresh
    for path in fresh:
        assert path.read_text() == (c_program.ROOT / path.relative_to(tmp_path)).read_text()
