"""The steps of a masked attempt, and the signer around them."""

import pytest

import c_program


@pytest.mark.parametrize(
    ("set_name", "order"), [*((name, 1) for name in c_program.SETS), ("I-pow2", 2), ("p-I", 2)]
)
def test_steps_match_their_definitions_on_every_boundary(set_name, order):
    assert c_program.run("test_masked_steps", set_name, order).startswith("steps ")


@pytest.mark.parametrize(("set_name", "order"), [("I-pow2", 1), ("I-pow2", 2), ("p-I", 1)])
def test_signer_refreshes_its_key_and_survives_bad_entropy(set_name, order):
    native = c_program.run("test_masked_sign", set_name, order)
    assert native == c_program.run("test_masked_sign", set_name, order, qemu=True)


@pytest.mark.parametrize("set_name", ["I-pow2", "I"])
def test_masks_straight_from_the_source_may_fail_at_any_draw(set_name):
    assert c_program.run("test_masked_sign", set_name, 1, MASKS="hardware").startswith("signature")


@pytest.mark.parametrize(("set_name", "order"), [("I-pow2", 1), ("I-pow2", 2), ("p-I", 1)])
def test_stored_keys_come_back_or_are_refused(set_name, order):
    native = c_program.run("test_stored_key", set_name, order)
    assert native == c_program.run("test_stored_key", set_name, order, qemu=True)


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("set_name", ["I-pow2", "p-I"])
def test_check_before_release(set_name, order):
    assert c_program.run("test_release", set_name, order).startswith("released")
