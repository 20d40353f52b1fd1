"""The library's functions by name: the stages of a signing, and the landmarks for faults."""

from mqtesla.schemes.seam import Landmarks, Stages

STAGES = Stages(
    signing=("mqt_mldsa_sign_digest",),
    seeding="seeds",
    functions={
        "expand A": ("mqt_mldsa_expand_matrix", "mqt_mldsa_sample_a"),
        "seeds": ("mqt_mldsa_attempt_start", "mqt_masks_reseed", "key_streams"),
        "expand the key": ("mqt_mldsa_expand_s", "mqt_mldsa_unpack_s"),
        "sample y": ("mqt_mldsa_sample_y",),
        "masked Keccak": ("mqt_sec_keccak",),
        "w = A * y": ("mqt_mldsa_shared_row", "mqt_mldsa_dot", "mqt_mldsa_add_product"),
        "high bits of w": ("mqt_mldsa_commit", "mqt_mldsa_high_bits"),
        "hash to c": ("mqt_mldsa_draft_challenge",),
        "check r0": ("mqt_mldsa_r0_is_in_range",),
        "check z": ("mqt_mldsa_z_is_in_range",),
        "release": ("mqt_mldsa_reveal_passed", "mqt_mldsa_draft_hints", "mqt_mldsa_pack_z"),
        "wipe": ("mqt_wipe", "mqt_wipe_stack"),
    },
)


def _is_telling(passes: list[int]) -> bool:
    """One attempt fails for z. Another fails at its last verdict on r0, and what it would
    release usually verifies.
    """
    *failed, accepted = passes
    rows = (accepted + 1) // 2
    return rows - 1 in failed and max(failed) >= rows


LANDMARKS = Landmarks(
    public_key_option=8,
    expansion="mqt_mldsa_expand_matrix",
    decision="mqt_mldsa_reveal_all_in_range",
    check="mqt_mldsa_verify_as_signer",
    release="mqt_mldsa_release",
    verifier="mqt_mldsa_verify_digest",
    is_telling=_is_telling,
    checked_in_key=(100,),  # t0
)
