"""Skipped instructions: without the check they release bad signatures, and with it they do not."""

import pytest

from mqtesla import builder
from mqtesla.config import Config
from mqtesla.faults import plan
from mqtesla.faults.signing import UNSAFE, Outcome, Signing


@pytest.fixture(scope="module")
def firmware():
    return builder.build(Config("I-pow2", 1, "stm32f4discovery"))


def outcomes_of_skips(signing):
    """Skips just after each verdict that rejects, in the release, and here and there."""
    verdicts = signing.calls_of("mqt_reveal_all_in_range")
    numbers = [call.end + step for call in verdicts if not call.result for step in range(-12, 12)]
    numbers += plan.around_decisions(signing)[::97] + plan.spread(signing, 40, seed=1)
    return {signing.run_skipping(number)[0] for number in sorted(numbers)}


def test_only_the_check_stops_bad_signatures(firmware):
    unchecked = Signing(firmware, checked=False)
    message = plan.choose_message(unchecked)
    assert outcomes_of_skips(unchecked) >= {Outcome.GOOD, *UNSAFE}

    checked = Signing(firmware, checked=True)
    checked.choose_message(message)
    assert outcomes_of_skips(checked) == {Outcome.GOOD, Outcome.ERROR, Outcome.STOPPED}
