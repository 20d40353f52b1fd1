"""Skipped instructions: without the check they release bad signatures, and with it they do not."""

import pytest

from mqtesla import builder
from mqtesla.config import Config
from mqtesla.faults import plan
from mqtesla.faults.signing import UNSAFE, Outcome, Signing
from planted import PlantedTree

MLDSA = Config("ML-DSA-44", 1, "stm32f4discovery")


def outcomes_of_skips(signing):
    """Skips just after each verdict that rejects, at the start of the attempts and of the check,
    and here and there."""
    verdicts = signing.calls_of(signing.landmarks.decision)
    numbers = [call.end + step for call in verdicts if not call.result for step in range(-12, 12)]
    calls = signing.calls_of(signing.landmarks.expansion)
    numbers += [call.end + step for call in calls for step in range(30)]
    calls = signing.calls_of(signing.landmarks.check)
    numbers += [call.first + step for call in calls for step in range(30)]
    numbers += plan.around_decisions(signing)[::97] + plan.spread(signing, 40, seed=1)
    return {signing.run_skipping(number)[0] for number in sorted(numbers)}


@pytest.mark.parametrize("name", ["I-pow2", pytest.param(MLDSA.set, marks=pytest.mark.long)])
def test_only_the_check_stops_bad_signatures(name):
    firmware = builder.build(Config(name, 1, MLDSA.board))
    unchecked = Signing(firmware, checked=False)
    message = plan.choose_message(unchecked)
    assert outcomes_of_skips(unchecked) >= {Outcome.GOOD, *UNSAFE}

    checked = Signing(firmware, checked=True)
    checked.choose_message(message)
    assert outcomes_of_skips(checked) == {Outcome.GOOD, Outcome.ERROR, Outcome.STOPPED}


def test_the_check_stops_invalid_mldsa_signatures():
    for checked, bad in ((False, Outcome.INVALID), (True, Outcome.ERROR)):
        signing = Signing(builder.build(MLDSA), checked=checked)
        packing = signing.calls_of("mqt_mldsa_pack_z")[0]
        outcomes = {signing.run_skipping(packing.first + step)[0] for step in range(100, 108)}
        assert outcomes - {Outcome.GOOD, Outcome.STOPPED} == {bad}


@pytest.mark.long
def test_the_check_stops_invalid_signatures_of_the_lean_signer():
    firmware = builder.build(Config("p-III", 2, MLDSA.board))
    for checked, bad in ((False, Outcome.INVALID), (True, Outcome.ERROR)):
        signing = Signing(firmware, checked=checked)
        assert signing.calls_of(signing.landmarks.decision)[-1].result == 1
        packing = signing.calls_of("mqt_pack_z")[0]
        outcomes = {signing.run_skipping(packing.first + step)[0] for step in range(100, 108)}
        assert outcomes - {Outcome.GOOD, Outcome.STOPPED} == {bad}


@pytest.mark.long
def test_a_check_that_only_verifies_releases_a_rejected_z(tmp_path):
    gate = "    if (mqt_pause_before_writing(pauses) != MQT_OK) {\n"
    only_verify = """if (public_key != NULL) verdict = mqt_mldsa_verify_digest(
        (const uint8_t *)draft, sizeof *draft, witness->digest, public_key, &check->verifier);
    """
    with PlantedTree(tmp_path) as tree:
        tree.plant("src/mldsa/unmasked/signing.c", (gate, only_verify + "\n" + gate), once=True)
        signing = Signing(builder.build(MLDSA, tree.root), checked=True)
        plan.choose_message(signing)
        assert Outcome.REJECTED in outcomes_of_skips(signing)


@pytest.mark.long
def test_a_firmware_with_both_signers_is_steered_by_the_usual_one():
    signing = Signing(builder.build(Config("p-III", 1, MLDSA.board)), checked=True)
    assert len(signing.calls_of(signing.landmarks.release)) == 1
    assert signing.calls_of(signing.landmarks.decision)[-1].result == 1
