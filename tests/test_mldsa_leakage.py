"""ML-DSA's steps and calls show no leak, and planted ones are caught."""

import pytest

from mqtesla.config import Config
from mqtesla.leakage import campaign_parts, models, session
from mqtesla.leakage import image as images
from mqtesla.leakage.assessment import assess
from mqtesla.leakage.settings import Settings
from planted import PlantedTree

STRICT = Settings(128, models=models.chosen(["strict"]))
STEPS = "ExpandSeed BlockOfY HighBits RevealW1 RejectZ RejectR0 Nibbles ExpandS AcceptZ AcceptR0"
LONG = pytest.mark.long

R0_LOOP = "    for (size_t i = 0; accepted && i < MQT_K; i++) {\n"
PACKING = "packed, unpack_y, MQT_MLDSA_Y_BITS);\n"
FIELDS = "mqt_planes_to_words(masking->y.share[u], masking->x.share[u], 1);\n"
FAULTS = {
    "src/mldsa/masked/reveals.c": (
        "    mqt_sec_all_lanes(mqt_planes_at(&masking->verdict, 0), &masking->gadgets);\n",
        "",
    ),
    "src/mldsa/masked/masking.c": (
        PACKING,
        PACKING + "unpack_y(masking->verdict.share[0], packed); mqt_end_share_call();\n",
    ),
    "src/mldsa/masked/masked_keys.c": (
        FIELDS,
        FIELDS + "mqt_share_copy(masking->verdict.share[0], masking->y.share[u], MQT_BLOCK);\n",
    ),
    "src/mldsa/masked/masked_signer.c": (
        R0_LOOP,
        "    mqt_reveal_passed(attempt->masking.spare[0], attempt->y[0], 1, &attempt->masking);\n"
        + R0_LOOP,
    ),
}


@pytest.mark.parametrize(
    ("name", "plan", "cases"),
    [
        ("ML-DSA-44", None, STEPS),
        pytest.param("ML-DSA-65", "lean", f"{STEPS} RowOfW KeyStore KeyInParts", marks=LONG),
        pytest.param("ML-DSA-44", None, "SignStandard Keygen ImportSeed", marks=LONG),
        pytest.param("ML-DSA-44", "lean", "SignDirectYielding", marks=LONG),
    ],
)
def test_nothing_leaks(name, plan, cases):
    image = images.build(Config(name, 1, images.BOARD, plan=plan))
    results = [assess(image, case, STRICT) for case in session.named(image, cases.split())]
    assert {each.case: each.leaks[:1] for each in results if each.verdict != "pass"} == {}
    assert {each.case for each in results if each.samples_left_out} <= {"ImportSeed"}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    with PlantedTree(tmp_path_factory.mktemp("planted")) as tree:
        for file, replacement in FAULTS.items():
            tree.plant(file, replacement, once=True)
        yield images.build(Config("ML-DSA-44", 1, images.BOARD), tree.root)


def first_leak(image, name, model):
    result = assess(image, *session.named(image, [name]), Settings(256, models=(model,)))
    assert result.failed_controls == []
    return result.leaks[0].places[0]


def test_revealing_which_coefficients_failed_is_caught(planted):
    assert first_leak(planted, "RejectZ", "value").function == "mqt_kernel_unmask"


def test_one_scratch_for_both_shares_of_y_is_caught(planted):
    assert first_leak(planted, "BlockOfY", "transition").function == "unpack_y"


@LONG
def test_one_scratch_for_both_shares_of_a_new_key_is_caught(planted):
    assert "masked_keys.c" in first_leak(planted, "Keygen", "transition").called_from


@LONG
def test_a_reveal_before_the_verdicts_is_caught(planted):
    place = first_leak(planted, "SignDirect", "value")
    assert place.function in ("mqt_kernel_unmask", "mqt_planes_to_words")


def test_the_campaign_has_each_set_and_one_can_be_chosen():
    names = {part.set for part in campaign_parts.chosen(None)}
    assert names == {"I-pow2", "p-I", "p-III", "ML-DSA-44", "ML-DSA-65", "ML-DSA-87"}
    for name in (*names, "III"):
        parts = campaign_parts.chosen(name.lower())
        assert {part.set for part in parts} == {name}
        assert {part.scope for part in parts} >= {"gadgets", "sign", "keygen"}
