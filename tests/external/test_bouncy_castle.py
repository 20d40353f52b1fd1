"""Keys and signatures pass both ways between this library and Bouncy Castle 1.72."""

import hashlib
import subprocess
from pathlib import Path

import pytest

from c_program import ROOT
from mqtesla import Config, Device

JAR = ROOT / "build/java/bcprov-jdk18on-1.72.jar"
JAR_SHA256 = "39287f2208a753db419f5ca529d6c80f094614aa74d790331126b3c9c6b85fda"
# Empty, and on each side of the rates of SHAKE256 and SHAKE128.
MESSAGES = [hashlib.shake_128().digest(n) for n in (0, 1, 135, 136, 137, 167, 168, 169, 5000)]


class Peer:
    """The other end of Peer.java."""

    def __init__(self, process):
        self.process = process

    def ask(self, request, *values):
        print(
            request, *(each.hex() for each in values), sep=",", file=self.process.stdin, flush=True
        )
        reply = self.process.stdout.readline()
        assert reply, "Java stopped"
        return [bytes.fromhex(each) for each in reply.split(",")]

    def keygen(self):
        return self.ask("keygen")

    def sign(self, secret_key, message):
        return self.ask("sign", secret_key, message)[0]

    def verify(self, public_key, message, signature):
        return self.ask("verify", public_key, message, signature) == [b"\1"]


def flipped(data, index):
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def check_verdicts(verifier, public_key, message, signature):
    assert verifier.verify(public_key, message, signature)
    assert not verifier.verify(public_key, message + b"!", signature)
    assert not verifier.verify(public_key, message, flipped(signature, 0))
    assert not verifier.verify(public_key, message, flipped(signature, -1))


@pytest.mark.parametrize(
    ("set_name", "order", "target"),
    [("p-I", 1, "qemu"), ("p-III", 1, "qemu"), ("p-I", 2, "native"), ("p-I", 0, "native")],
)
def test_each_verifies_the_other_with_the_keys_of_both(set_name, order, target):
    assert hashlib.sha256(JAR.read_bytes()).hexdigest() == JAR_SHA256
    command = ["java", "-cp", JAR, Path(__file__).with_name("Peer.java"), set_name]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as java,
        Device.open(Config(set_name, order), target) as ours,
        # Sending a public key to QEMU for each verdict would take most of the time.
        Device.open(Config(set_name, 0)) as our_verifier,
    ):
        theirs = Peer(java)
        for public_key, secret_key in (ours.keygen(), theirs.keygen()):
            ours.import_key(secret_key)
            for message in MESSAGES:
                check_verdicts(theirs, public_key, message, ours.sign(message))
                check_verdicts(our_verifier, public_key, message, theirs.sign(secret_key, message))
