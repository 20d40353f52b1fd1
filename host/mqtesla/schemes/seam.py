"""All that the tool knows of a scheme: sizes, digest, key codec, stages and fault landmarks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, NamedTuple

from mqtesla.errors import InputError

# The host's check of a secret key and the firmware's end in the same words.
OUT_OF_BOUNDS = "the secret key is outside the bounds on s and e: it is damaged, or of another set"


class KeyParts(NamedTuple):
    """A secret key as the stored form holds it, in a single share."""

    seed: bytes  # public, and in both keys of a pair
    key_hash: bytes  # public
    share: bytes

    def __repr__(self) -> str:
        return f"KeyParts(seed={self.seed.hex()}, the rest hidden)"


class KeyCodec(ABC):
    """Takes keys of the right length. Refusals are InputErrors, which call the key `source`."""

    share_bytes: int
    key_hash_bytes: int

    @abstractmethod
    def split(self, secret_key: bytes) -> KeyParts:
        """Refuses a key outside the bounds."""

    @abstractmethod
    def join(self, parts: KeyParts) -> bytes:
        """The reverse of `split`, with the same refusal."""

    @abstractmethod
    def combine(self, left: bytes, right: bytes, sign: int = 1) -> bytes:
        """The sum of two shares, or their difference."""

    @abstractmethod
    def public_seed(self, public_key: bytes) -> bytes:
        """As `KeyParts.seed`."""

    @abstractmethod
    def public_key_flaw(self, public_key: bytes) -> str | None:
        """Why it cannot be of this set."""

    @abstractmethod
    def check_public_key(self, public_key: bytes, source: str) -> None:
        """Refuses erased memory."""

    @abstractmethod
    def check_secret_key(self, secret_key: bytes, source: str) -> None:
        """Refuses erased memory, and a key outside the bounds."""

    def expand(self, seed: bytes) -> bytes:
        """The secret key of a seed, if the set `has_seed_keys`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Stages:
    """Of a signing, for its profile."""

    signing: tuple[str, ...]  # one of these functions holds them all
    functions: Mapping[str, tuple[str, ...]]  # a call is in the stage of the innermost on its path
    seeding: str  # the stage that reads the source of entropy


@dataclass(frozen=True)
class Landmarks:
    """The functions of the library that the fault campaign steers by."""

    public_key_option: int  # the offset, in its options, of the key that turns the check on
    expansion: str  # of the public key's seed
    decision: str  # returns 1 to go on with an attempt, and 0 to reject it
    check: str  # before the release; unlike `verifier`, it refuses a rejected attempt
    release: str
    verifier: str
    # Whether a signing shows each way to go wrong, from how many decisions each attempt passed.
    is_telling: Callable[[list[int]], bool]
    # Offsets in the key of what `check` takes between the public key and its workspace.
    checked_in_key: tuple[int, ...] = ()


class ParameterSet(ABC):
    scheme: ClassVar[str]
    seed_bytes: ClassVar[int]  # of the seeds that a test build takes for a key or a signature
    default_sampler: ClassVar[str]  # "direct" or "shake", as the library's
    own_commands: ClassVar[str] = ""  # of the wire protocol, that not every scheme has
    plans: ClassVar[tuple[str, ...]] = ()  # of memory, if there is a choice
    has_seed_keys: ClassVar[bool] = False  # a seed is a form of its secret key
    prehashes: ClassVar[tuple[str, ...]] = ()  # that it can sign in place of the message
    stages: ClassVar[Stages]
    landmarks: ClassVar[Landmarks]

    name: str
    number: int  # in stored keys
    tuning: bytes = b""  # what they record after that, of a tuned set
    digest_bytes: int

    @property
    def title(self) -> str:
        """The name, with the scheme's in it."""
        return self.name if self.name.startswith(self.scheme) else f"{self.scheme} {self.name}"

    @property
    @abstractmethod
    def public_key_bytes(self) -> int: ...

    @property
    @abstractmethod
    def secret_key_bytes(self) -> int: ...

    @property
    @abstractmethod
    def signature_bytes(self) -> int: ...

    def size_of(self, kind: str) -> int:
        """Of a "public key", "secret key" or "signature"."""
        return int(getattr(self, f"{kind.replace(' ', '_')}_bytes"))

    @property
    @abstractmethod
    def expected_attempts(self) -> float:
        """For one signature."""

    @abstractmethod
    def most_cycles(self, order: int) -> int:
        """An operation on a Cortex-M4 needs more once in a billion."""

    @abstractmethod
    def digest(self, pieces: Iterable[bytes]) -> bytes:
        """What is signed, of `message_prefix` and then a message, given in pieces."""

    def message_prefix(self, key_hash: bytes | None, context: bytes) -> bytes:
        """`key_hash` starts with the digest of the public key, as `KeyParts.key_hash` may."""
        if context:
            raise InputError(f"{self.name} takes no context; the ML-DSA sets do")
        return b""

    def message_digest(
        self,
        pieces: Iterable[bytes],
        key_hash: bytes | None,
        context: bytes = b"",
        prehash: str | None = None,
    ) -> bytes:
        """Refuses what the scheme does not take before it asks for a piece."""
        if prehash is not None:
            raise InputError(f"{self.name} takes no pre-hash; the ML-DSA sets do")
        return self.digest(chain([self.message_prefix(key_hash, context)], pieces))

    def signature_flaw(self, signature: bytes) -> str | None:
        """Why one of the right length is valid for no message and key, if its encoding tells."""
        return None

    @property
    @abstractmethod
    def keys(self) -> KeyCodec: ...

    @abstractmethod
    def keyless_signature(self, public_key: bytes, message: bytes) -> bytes:
        """A forgery that one skipped step of the verifier would let through."""
