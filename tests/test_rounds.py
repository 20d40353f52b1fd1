"""Masked sign-and-verify rounds with real entropy. The verifier is a separate, unmasked build."""

import pytest

from mqtesla import SETS, Config, Device

ROUNDS_A_KEY = 250


@pytest.mark.parametrize("rounds", [10, pytest.param(10_000, marks=pytest.mark.long)])
@pytest.mark.parametrize("name", SETS)
def test_every_signature_verifies(name, rounds):
    attempts = 0
    with Device.open(Config(name, 1)) as signer, Device.open(Config(name, 0)) as verifier:
        for index in range(rounds):
            if index % ROUNDS_A_KEY == 0:
                public_key, secret_key = verifier.keygen()
                signer.import_key(secret_key)
            message = str(index).encode()
            signature = signer.sign(message)
            attempts += signer.cost.attempts
            assert verifier.verify(public_key, message, signature), (secret_key.hex(), message)
        assert not verifier.verify(public_key, b"another", signature)
    if rounds > ROUNDS_A_KEY:  # 5% is five standard errors
        assert attempts / rounds == pytest.approx(SETS[name].expected_attempts, rel=0.05)
