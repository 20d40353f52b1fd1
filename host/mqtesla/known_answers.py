"""Answers the questions of a known-answer file on a test build."""

from mqtesla.device import Device
from mqtesla.rsp import Drbg, Entry, Question
from mqtesla.sets import SEED_BYTES


def answer(device: Device, question: Question) -> Entry:
    """A masked signer draws its own y, so it is given the y of the standard one."""
    drbg = Drbg(question.seed)
    public_key, secret_key = device.keygen(drbg.draw(SEED_BYTES))
    device.import_key(secret_key)
    r = drbg.draw(SEED_BYTES)
    if device.hello.order == 0:
        signature = device.sign_from_seed(question.msg, r)
    else:
        parameters = device.parameters
        end = len(secret_key) - parameters.key_hash_bytes
        seed_y = secret_key[end - SEED_BYTES : end]
        rand = parameters.digest([seed_y, r, device.digest(question.msg)])[:SEED_BYTES]
        signature = device.sign_with_injected_y(question.msg, rand)
    return Entry(question, public_key, secret_key, signature + question.msg)
