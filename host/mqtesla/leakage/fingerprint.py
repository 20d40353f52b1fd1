"""Recognises a case that was tested before, even after other code has changed and moved it."""

import hashlib
import re
import zlib
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from mqtesla.leakage.engine.constants import C
from mqtesla.leakage.engine.image import Case, Image
from mqtesla.leakage.engine.inputs import draw_inputs
from mqtesla.leakage.engine.reference import Reference
from mqtesla.leakage.models import MODELS

_PLACE_IN_FLASH = re.compile(r"^((?:b[a-z.]*|cbn?z \w+,) )#.*|(\[pc), #.*")


@dataclass(frozen=True)
class Fingerprint:
    digest: str
    instructions: int


def _without_places(text: str, following: str | None) -> str:
    """A word that MOVW and MOVT build counts like one from a literal pool: by its effect."""
    name = text.partition(" ")[0]
    if name == "movt" or (name == "movw" and (following or "").startswith("movt")):
        return text.partition("#")[0]
    return _PLACE_IN_FLASH.sub(r"\1\2", text)


def fingerprint(image: Image, case: Case) -> Fingerprint:
    """Hashes the instructions in the order that they run, and the data that they handle.

    The data is the difference between two traces' values and final RAM, where pointers cancel.
    """
    texts = np.zeros(len(image.ops), np.uint32)
    for pc, text in image.instructions.items():
        texts[pc // 2] = zlib.crc32(_without_places(text, image.instructions.get(pc + 4)).encode())
    digest, instructions = hashlib.sha256(), 0
    references = [Reference(image), Reference(image)]
    plan = references[0].plan(case, C["DETAIL_PIPELINE"])  # else a comparison gives no sample
    for reference, row in zip(references, draw_inputs("random", 2, seed=1), strict=True):
        reference.prepare(case, row)
    with (
        closing(references[0].windows(plan)) as firsts,
        closing(references[1].windows(plan)) as seconds,
    ):
        for first, second in zip(firsts, seconds, strict=False):  # a leak can make them differ
            sites = first.sites
            values = np.isin(sites["kind"], list(MODELS["value"]))
            changes = (first.samples - np.resize(second.samples, len(sites)))[values]
            for array in (texts[sites["pc"] // 2], sites["kind"], sites["revealed"], changes):
                digest.update(array.tobytes())
            instructions += first.instructions
    digest.update((references[0].ram ^ references[1].ram).tobytes())
    return Fingerprint(digest.hexdigest(), instructions)
