"""Faults between the pieces, which only a trace of the real call can show."""

import pytest

from mqtesla.config import Config
from mqtesla.leakage import campaign_parts, session
from mqtesla.leakage import image as images
from mqtesla.leakage.assessment import assess
from mqtesla.leakage.settings import Settings
from planted import PlantedTree

IS_ACCEPTED = "static bool is_accepted(mqt_attempt *attempt, mqt_masked_key *key) {\n"
ADD_UP_S = """\
    for (size_t j = 0; j < MQT_N; j++) {
        const uint32_t sum = (uint32_t)key->shares[0].polynomials[0].coefficients[j] +
                             key->shares[1].polynomials[0].coefficients[j];
        __asm__ volatile("" : : "r"(sum));
    }
"""
RECOMPUTE = "void mqt_recompute_v(mqt_attempt *attempt, size_t i) {\n"
ADD_UP_Y = """\
    const uint32_t sum = attempt->spare->y[0][0] + attempt->spare->y[1][0];
    __asm__ volatile("" : : "r"((uint32_t)((int32_t)sum % MQT_Q)));
"""
AFTER_SAMPLING = "    mqt_prepare_s(state);\n"
JOIN_ONE_SIGN = """\
    const mqt_packed_bool signs = mqt_sample_planes(state, 0, 0, MQT_MAGNITUDE_PLANES);
    __asm__ volatile("" : : "r"((signs.words[0] ^ signs.words[signs.stride]) & 1));
"""


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    with PlantedTree(tmp_path_factory.mktemp("planted")) as tree:
        tree.plant("src/masked/masked_sign.c", (IS_ACCEPTED, IS_ACCEPTED + ADD_UP_S), once=True)
        planted = (AFTER_SAMPLING, JOIN_ONE_SIGN + AFTER_SAMPLING)
        tree.plant("src/masked/masked_keygen.c", planted, once=True)
        yield images.build(Config("I-pow2", 1, images.BOARD), tree.root)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("SignDirect", "src/masked/masked_sign.c"),
        pytest.param("SignStandard", "src/masked/masked_sign.c", marks=pytest.mark.long),
        ("Keygen", "src/masked/masked_keygen.c"),
    ],
)
def test_a_secret_that_is_joined_between_the_pieces_is_caught(image, name, source):
    settings = Settings(128, models=("value",))
    result = assess(image, *session.named(image, [name]), settings)
    assert result.failed_controls == []
    assert {leak.places[0].source.partition(":")[0] for leak in result.leaks} == {source}


@pytest.mark.long
def test_the_lean_signer_does_not_leak(mqtesla):
    run = "leakage --set p-III --case SignDirect --cflags=-DTRACE_LEAN --model strict --traces 128"
    mqtesla(*run.split())


@pytest.mark.long
def test_the_campaign_catches_a_leak_of_y_that_only_the_lean_signer_has(tmp_path):
    (part,) = campaign_parts.LEAN_PARTS
    with PlantedTree(tmp_path) as tree:
        tree.plant("src/masked/lean_signer.c", (RECOMPUTE, RECOMPUTE + ADD_UP_Y), once=True)
        image = images.build(part.config(Config(board=images.BOARD)), tree.root)
        (case,) = [case for case in session.in_scope(image, part.scope) if case.name == "AttemptY"]
        result = assess(image, case, Settings(128, models=("value",)))
    assert part.has(case)
    assert result.failed_controls == []
    sources = {leak.places[0].source.partition(":")[0] for leak in result.leaks}
    assert sources == {"src/masked/lean_signer.c"}
