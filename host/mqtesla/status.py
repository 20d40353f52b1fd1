"""The status that ends each reply, as in platform/firmware/status.h, and its meaning."""

from enum import IntEnum

from mqtesla.errors import InputError, MqteslaError, TargetError


class Status(IntEnum):
    OK = 0x00
    UNKNOWN_COMMAND = 0x01
    BAD_CRC = 0x02
    BAD_LENGTH = 0x04
    BAD_FRAMING = 0x05
    OUT_OF_RANGE = 0x10
    BAD_DIGEST = 0x11
    BAD_INPUT = 0x12
    STARTED = 0x13
    FAULT = 0x14
    NO_ROOM = 0x15
    WRONG_RESULT = 0x16
    # The library's errors, plus 0x20
    KEY_BOUNDS = 0x23
    NO_KEY = 0x24
    ENTROPY_FAILED = 0x25
    ENTROPY_STUCK = 0x26
    ATTEMPTS = 0x27


# What damage on the line can cause, so that asking again may help.
TRANSIENT: dict[int, str] = {
    Status.BAD_CRC: "a request arrived with a bad CRC",
    Status.BAD_LENGTH: "a request arrived with a wrong length",
    Status.BAD_FRAMING: "a request arrived badly framed",
    Status.OUT_OF_RANGE: "a chunk lay outside the target's buffer",
    Status.BAD_DIGEST: "an input arrived damaged",
    Status.STARTED: "the target was reset",
}

_FINAL: dict[int, str] = {
    Status.UNKNOWN_COMMAND: "this firmware lacks the command; seeding, y injection and gadget "
    "timing need a test build, the last two at order 1 or more",
    Status.BAD_INPUT: "the target refused the input",
    Status.NO_ROOM: "the target has too little RAM for this",
    Status.WRONG_RESULT: "a gadget gave a wrong result",
    Status.NO_KEY: "the target holds no key: none was imported, or it was reset since",
    Status.ENTROPY_FAILED: "the target's random generator failed",
    Status.ENTROPY_STUCK: "the target's random generator is stuck",
    Status.ATTEMPTS: "255 attempts in a row were rejected; suspect the random generator",
}


class RefusedError(TargetError):
    """The firmware answered with an error."""

    def __init__(self, status: int) -> None:
        super().__init__(_FINAL.get(status, f"the target answered with status {status:#04x}"))
        self.status = status


def error_for(status: int) -> MqteslaError:
    if status == Status.KEY_BOUNDS:
        return InputError(
            "the secret key is outside the bounds on s and e: it is damaged, or of another set"
        )
    return RefusedError(status)
