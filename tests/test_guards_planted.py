"""The C programs that guard what round trips cannot see fail when it is taken out."""

import shutil

import pytest

import c_program
from planted import PlantedTree

FAULTS = {
    "a kept a is hashed only in part": (
        "test_kept_a",
        "src/unmasked/kept_a.c",
        ("first < POLYNOMIAL_WORDS", "first + MQT_BLAKE3_CHUNK_WORDS < POLYNOMIAL_WORDS"),
    ),
    "an attempt gets no seed": (
        "test_reseeding",
        "src/masked/masked_sign.c",
        ("mqt_masks_reseed(masks);", ""),
    ),
    "nothing is drawn ahead": (
        "test_reseeding",
        "src/masked/masked_keygen.c",
        ("sizeof state->reserve / sizeof state->reserve[0]", "0"),
    ),
    "a stray store into the output goes unseen": (
        "test_release",
        "src/witness.h",
        ("return sum;", "return sum & 0;"),
    ),
    "a register is not cleared": ("test_control", "src/pause_m4.S", ("r2, r4, r5,", "r2, r5,")),
    "the GE flags are not cleared": ("test_control", "src/pause_m4.S", ("uadd16 r2, r2, r2", "")),
    "a cancel stops the writing": (
        "test_control",
        "src/pause.c",
        ("is_writing = true", "is_writing = false"),
    ),
}
MLDSA_FAULTS = {
    "a kept A is not compared": (
        "test_kept_a",
        "src/mldsa/unmasked/kept_matrix.c",
        ("key->a_digest, sizeof digest) == 0", "digest, sizeof digest) == 0"),
    ),
    "the bound itself passes": (
        "test_mldsa_steps",
        "src/mldsa/masked/blocks.c",
        ("2 * bound - 1, planes", "2 * bound, planes"),
    ),
    "44 is not turned into 0": (
        "test_mldsa_steps",
        "src/mldsa/masked/blocks.c",
        ("mqt_bool_xor(mqt_y(masking, 12), is_44, 1);", ""),
    ),
    "the key is not refreshed": (
        "test_mldsa_masks",
        "src/mldsa/masked/masked_attempt.c",
        ("mqt_sec_refresh(seed_y, MQT_SEED_WORDS, &masking->gadgets);", ""),
    ),
    "the direct y ignores the message": (
        "test_mldsa_masks",
        "src/mldsa/masked/samplers.c",
        ("mqt_share_xor(masking->streams[u].key, masking->seed[u], MQT_STREAM_KEY_WORDS);", ""),
    ),
    "the checksum is taken too late": (
        "test_mldsa_api",
        "src/mldsa/unmasked/signing.c",
        ("verified = drafted", "verified = drafted & 0 ? 0 : mqt_checksum(draft, sizeof *draft)"),
    ),
    "the release does not test r0": (
        "test_mldsa_api",
        "src/mldsa/unmasked/verifier.c",
        ("state->w, MQT_R0_BOUND)", "state->w, MQT_ALPHA)"),
    ),
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    planted = PlantedTree(tmp_path_factory.mktemp("planted"))
    shutil.copytree(c_program.ROOT / "tests/c", planted.root / "tests/c")
    return planted


@pytest.mark.long
@pytest.mark.parametrize("fault", [*FAULTS, *MLDSA_FAULTS])
def test_a_planted_fault_is_caught(tree, fault):
    program, file, change = (FAULTS | MLDSA_FAULTS)[fault]
    set_name = "I-pow2" if fault in FAULTS else "ML-DSA-44"
    tree.plant(file, change, once=True)
    try:
        c_program.build(program, set_name, 1, qemu=True, ROOT=tree.root)
        with pytest.raises(AssertionError, match=rf"{program}\.c"):
            c_program.run(program, set_name, 1, qemu=True, ROOT=tree.root)
    finally:
        tree.plant(file)
