"""Masked Keccak, masked SHAKE and the standard sampler above them."""

import pytest

import c_program


@pytest.mark.parametrize("qemu", [False, True], ids=["c", "assembly"])
@pytest.mark.parametrize("order", [1, 2, 7])
def test_masked_shake_equals_unmasked(order, qemu):
    c_program.run("test_masked_shake", order=order, qemu=qemu)


@pytest.mark.parametrize(
    ("set_name", "order", "qemu"),
    [
        *((set_name, 1, False) for set_name in c_program.SETS),
        ("p-I", 2, False),
        ("p-I", 1, True),
        ("p-I", 2, True),
    ],
)
def test_standard_sampler(set_name, order, qemu):
    c_program.run("test_shake_sampler", set_name, order, qemu=qemu)
    c_program.run("test_shake_sampler_skips", set_name, order, qemu=qemu)
    masked = c_program.run("test_shake_signing", set_name, order, qemu=qemu)
    assert masked == c_program.run("test_shake_signing", set_name, 0)
    assert masked.startswith("signatures")
