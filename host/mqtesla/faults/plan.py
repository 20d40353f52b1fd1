"""Which signing to disturb, and which instructions of a signing or a boot to skip."""

import random
from collections.abc import Iterator
from itertools import count

from mqtesla.faults.boot import Boot
from mqtesla.faults.signing import Signing

_MARGIN = 150  # instructions, for the caller to act on a result
_RARE = 8  # executions
_MOST_FAILURES = 3  # attempts


def choose_message(signing: Signing) -> int:
    """The first message whose signing is short, and shows each way to go wrong."""
    marks = signing.landmarks
    verdicts = "".join(str(call.result) for call in signing.calls_of(marks.decision))
    needed = len(verdicts.split("0")[-1])
    for number in count():
        passes = _passes(signing.verdicts(number), needed)
        if passes and marks.is_telling(passes):
            break
    signing.choose_message(number)
    return number


def _passes(verdicts: Iterator[int], needed: int) -> list[int] | None:
    """How many verdicts each attempt passed. A long signing is given up early."""
    passes = [0]
    for verdict in verdicts:
        if verdict:
            passes[-1] += 1
        else:
            passes.append(0)
        if passes[-1] == needed:
            return passes
        if len(passes) > _MOST_FAILURES + 1:
            break
    return None


def around_decisions(signing: Signing) -> list[int]:
    """What is done with each verdict, the making of each that rejects, the start and the release.

    The verifier meets a good signature, but a stray store could spoil it: so all its code is tried.
    """
    marks = signing.landmarks
    release = signing.calls_of(marks.release)[0]
    spans = [(0, _MARGIN), (release.first - _MARGIN, signing.length)]
    for call in signing.calls_of(marks.decision):
        spans.append(((call.end if call.result else call.first) - _MARGIN, call.end + _MARGIN))
    spans += [
        (call.end - _MARGIN, call.end + _MARGIN) for call in signing.calls_of(marks.expansion)
    ]
    numbers = {number for first, end in spans for number in range(first, end)}
    for call in signing.calls_of(marks.check):
        numbers -= set(range(call.first + _MARGIN, call.end - _MARGIN))
        numbers |= set(_all_code(signing.blocks(call)))
    return sorted(numbers)


def spread(run: Signing | Boot, skips: int, seed: int) -> list[int]:
    return sorted(random.Random(seed).sample(range(run.length), min(skips, run.length)))


def through_boot(boot: Boot, step: int) -> list[int]:
    """All the code, thinned by `step`, and the whole decision at the end."""
    numbers = _all_code(boot.blocks())
    return sorted({*numbers[::step], *range(boot.length - _MARGIN, boot.length)})


def _all_code(blocks: list[list[range]]) -> list[int]:
    """Each execution of the code that runs a few times, and the first and last of the rest."""
    chosen = (runs if len(runs) <= _RARE else (runs[0], runs[-1]) for runs in blocks)
    return sorted(number for runs in chosen for run in runs for number in run)
