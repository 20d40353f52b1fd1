"""Which signing to disturb, and which of its instructions to skip."""

import random
from itertools import count

from mqtesla.faults.signing import Signing

_DECISION = "mqt_reveal_all_in_range"
_GROUPS = 4  # verdicts for one polynomial
_MOST_FAILURES = 3
_MARGIN = 150  # instructions, for the caller to act on a result


def choose_message(signing: Signing) -> int:
    """The first message whose signing is short and yet shows each way to go wrong.

    One attempt fails for z. Another fails at its very last verdict, so that nothing else stands
    between its z and the output.
    """
    for number in count():
        signing.choose_message(number)
        verdicts = "".join(str(call.result) for call in signing.calls_of(_DECISION))
        *failed, accepted = (len(passes) for passes in verdicts.split("0"))
        if len(failed) <= _MOST_FAILURES and accepted - 1 in failed and min(failed) < _GROUPS:
            break
    return number


def around_decisions(signing: Signing) -> list[int]:
    """What is done with each verdict, the making of each that rejects, the start and the release.

    The inside of the verifier is left to `spread`: a fault there meets a good signature.
    """
    release = signing.calls_of("mqt_release")[0]
    spans = [(0, _MARGIN), (release.first - _MARGIN, signing.length)]
    for call in signing.calls_of(_DECISION):
        spans.append(((call.end if call.result else call.first) - _MARGIN, call.end + _MARGIN))
    spans += [(call.end - _MARGIN, call.end + _MARGIN) for call in signing.calls_of("mqt_expand_a")]
    numbers = {number for first, end in spans for number in range(first, end)}
    for call in signing.calls_of("mqt_verify_as_signer"):
        numbers -= set(range(call.first + _MARGIN, call.end - _MARGIN))
    return sorted(numbers)


def spread(signing: Signing, skips: int, seed: int) -> list[int]:
    return sorted(random.Random(seed).sample(range(signing.length), min(skips, signing.length)))
