"""Masked Keccak, masked SHAKE and the standard sampler above them."""

import pytest

import c_program


@pytest.mark.parametrize("qemu", [False, True], ids=["c", "assembly"])
@pytest.mark.parametrize("order", [1, 2, 7])
def test_masked_shake_equals_unmasked(order, qemu):
    c_program.run("test_masked_shake", order=order, qemu=qemu)
