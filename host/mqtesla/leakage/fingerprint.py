"""Recognises a case that was tested before, even after other code has changed and moved it."""

import hashlib
import re
from dataclasses import dataclass

import numpy as np

from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import draw_inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.locate import MODELS

_PLACE_IN_FLASH = re.compile(r"(?<=^bl )#.*|(?<=\[pc), #.*")


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    instructions: int


def fingerprint(image: Image, case: Case) -> Fingerprint:
    """Hashes the instructions in the order that they run, and the data that they handle.

    The data is the difference between two traces' values and final RAM, where pointers cancel.
    """
    reference = Reference(image)
    traces, memories = [], []
    for row in draw_inputs("random", 2, seed=1):
        reference.prepare(case, row)
        traces.append(reference.trace(case))
        memories.append(reference.ram.copy())
    sites = traces[0].sites
    addresses, order = np.unique(sites["pc"], return_inverse=True)
    texts = [_PLACE_IN_FLASH.sub("", image.instructions[pc]) for pc in addresses.tolist()]
    distinct, numbers = np.unique(texts, return_inverse=True)

    digest = hashlib.sha256("\n".join(distinct).encode())
    values = np.isin(sites["kind"], list(MODELS["value"]))
    changes = (traces[0].samples - np.resize(traces[1].samples, len(sites)))[values]
    for array in (
        numbers[order],
        sites["kind"],
        sites["revealed"],
        changes,
        np.bitwise_xor(*memories),
    ):
        digest.update(array.tobytes())
    return Fingerprint(digest.hexdigest(), traces[0].instructions)
