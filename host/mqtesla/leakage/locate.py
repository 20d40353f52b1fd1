"""From samples over the threshold to lines of source."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mqtesla.leakage.engine.bindings import DivergenceError
from mqtesla.leakage.engine.constants import C
from mqtesla.leakage.engine.decode import REGISTER_NAMES
from mqtesla.leakage.engine.image import Image
from mqtesla.leakage.results import Leak, Place
from mqtesla.leakage.statistics import CERTAIN

MODELS = {
    "value": {
        C["SAMPLE_REGISTER"]: "the value of {}",
        C["SAMPLE_STORED"]: "the word stored from {}",
    },
    "transition": {
        C["SAMPLE_OVERWRITE"]: "register {} overwritten",
        C["SAMPLE_CELL"]: "a memory cell overwritten by {}",
        C["SAMPLE_BUS"]: "the bus changing to {}",
        C["SAMPLE_LOAD_BUS"]: "a separate load bus changing to {}",
        C["SAMPLE_STORE_BUS"]: "a separate store bus changing to {}",
    },
}
_DESCRIPTIONS = MODELS["value"] | MODELS["transition"]


def places(image: Image, sites: NDArray[np.void], samples: Sequence[int]) -> list[Place]:
    chosen = sites[list(samples)].tolist()
    lines = image.source_lines([site[0] for site in chosen])
    calls = image.source_lines([max(site[1] - 1, 0) for site in chosen])
    return [
        Place(
            sample=sample,
            what=_DESCRIPTIONS[kind].format(REGISTER_NAMES[register]),
            function=image.function(pc),
            source=line,
            instruction=image.instructions[pc],
            address=pc,
            called_from=f"{image.function(caller - 1)} at {call}" if caller else "",
        )
        for sample, (pc, caller, kind, register, _), line, call in zip(
            samples, chosen, lines, calls, strict=True
        )
    ]


def divergence(image: Image, error: DivergenceError) -> Leak:
    what = f"a {error.what} differs between traces"
    if (pc := error.pc) is None:
        place = Place(None, what)
    else:
        (line,) = image.source_lines([pc])
        place = Place(None, what, image.function(pc), line, image.instructions[pc], pc)
    return Leak("constant time", CERTAIN, "any", [place])
