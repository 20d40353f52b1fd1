"""The Python API: a firmware that makes keys, signs and verifies."""

import hashlib
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

from mqtesla import builder, targets
from mqtesla.config import Config
from mqtesla.errors import InputError, TargetError
from mqtesla.link import Link
from mqtesla.session import Cost, Session
from mqtesla.sets import SEED_BYTES, check_length

Message = bytes | Iterable[bytes]  # whole, or in pieces
_STREAM_SEED_BYTES = 16


class KeyPair(NamedTuple):
    public_key: bytes
    secret_key: bytes


class Device:
    """A running firmware. `cost` is that of the last operation."""

    cost: Cost

    def __init__(self, link: Link, timeout: float | None = None) -> None:
        """Greets a firmware that is already running. Most callers want `Device.open`."""
        self.link = link
        self.session = Session(link, timeout)
        self.hello = self.session.hello
        self.parameters = self.session.parameters
        self._resources = ExitStack()
        if self.hello.problem:
            raise TargetError(f"{self.hello.board} did not start properly: {self.hello.problem}")

    @classmethod
    def open(
        cls,
        config: Config | None = None,
        target: str = "native",
        *,
        port: str | None = None,
        timeout: float | None = None,
    ) -> "Device":
        """Builds the firmware and starts it. A config with no board gets the target's default."""
        config = config or Config()
        where = targets.find(target)
        if port is not None and where.parallel:
            raise InputError(f"--port goes with --target board, not {target}")
        board = where.choose_board(None if config.is_native else config.board)
        firmware = builder.build(replace(config, board=board))
        with ExitStack() as resources:
            device = cls(resources.enter_context(where.launch(firmware, port)), timeout)
            for name in ("set", "order", "board", "masks", "build"):
                wanted, found = getattr(firmware.config, name), getattr(device.hello, name)
                if wanted != found:
                    raise TargetError(f"the target runs firmware of {name} {found}, not {wanted}")
            device._resources = resources.pop_all()
        return device

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def keygen(self, pre_seed: bytes | None = None) -> KeyPair:
        """Makes a key pair, of which the target keeps nothing. `pre_seed` needs a test build."""
        pair = self._run("g") if pre_seed is None else self._run("G", _seed(pre_seed))
        self.session.clear()
        split = self.parameters.public_key_bytes
        return KeyPair(pair[:split], pair[split:])

    def import_key(self, secret_key: bytes) -> None:
        """The target checks the key, splits it into shares and keeps it for `sign`."""
        check_length(self.parameters, "secret key", len(secret_key), "the secret key")
        self._run("i", secret_key)

    def forget_key(self) -> None:
        self._run("z")

    def sign(self, message: Message) -> bytes:
        return self.sign_digest(self.digest(message))

    def sign_digest(self, digest: bytes, *, kept_a: bool = False) -> bytes:
        """With `kept_a`, the cost leaves out the expansion of a."""
        return self._run("a" if kept_a else "s", self._checked(digest))

    def verify(self, public_key: bytes, message: Message, signature: bytes) -> bool:
        return self.verify_digest(public_key, self.digest(message), signature)

    def verify_digest(self, public_key: bytes, digest: bytes, signature: bytes) -> bool:
        check_length(self.parameters, "public key", len(public_key), "the public key")
        if len(signature) != self.parameters.signature_bytes:
            return False
        return self._run("o", public_key + signature + self._checked(digest)) == b"\1"

    def digest(self, message: Message) -> bytes:
        """G(m), computed on the host: only this travels to the target."""
        if isinstance(message, bytes | bytearray):
            return self.parameters.digest([bytes(message)])
        return self.parameters.digest(message)

    def seed(self, seed: int | str) -> None:
        """Test build: replaces the target's entropy with a stream that is equal on all targets."""
        self._run("R", hashlib.shake_128(str(seed).encode()).digest(_STREAM_SEED_BYTES))

    def sign_from_seed(self, message: Message, r: bytes) -> bytes:
        """Test build: signs with `r` as the first 32 bytes of entropy."""
        return self._run("S", self.digest(message) + _seed(r))

    def sign_with_injected_y(self, message: Message, rand: bytes) -> bytes:
        """Test build, masked: signs with the y that the scheme derives from `rand`."""
        return self._run("Y", self.digest(message) + _seed(rand))

    def _checked(self, digest: bytes) -> bytes:
        return _sized("digest", digest, self.parameters.digest_bytes)

    def _run(self, command: str, data: bytes = b"") -> bytes:
        result, self.cost = self.session.run(command, data)
        return result


def _seed(seed: bytes) -> bytes:
    return _sized("seed", seed, SEED_BYTES)


def _sized(what: str, value: bytes, length: int) -> bytes:
    if len(value) != length:
        raise InputError(f"a {what} has {length} bytes, not {len(value)}")
    return value
