"""The library's functions by name: the stages of a signing, and the landmarks for faults."""

from mqtesla.schemes.seam import Landmarks, Stages

_GROUPS = 4  # verdicts for one polynomial

STAGES = Stages(
    signing=("mqt_sign_digest", "mqt_sign_lean"),
    seeding="seeds",
    functions={
        "expand a": ("mqt_public_a_expand_pausing", "mqt_a_stream_next_pausing"),
        "seeds": ("mqt_attempt_start", "mqt_masks_reseed", "key_streams", "mqt_derive_y_seed"),
        "sample y": ("draw_y", "mqt_sample_y"),
        "v = a * y": (
            "mqt_multiply_y",
            "mqt_product_prepare",
            "mqt_product_pausing",
            "mqt_product_unscaled",
        ),
        "round v": (
            "mqt_commit",
            "mqt_recompute_v",
            "mqt_product_and_hash",
            "mqt_round_and_hash_pausing",
        ),
        "hash to c": (
            "mqt_challenge_hash_init",
            "mqt_challenge_hash_absorb",
            "mqt_challenge_hash_final",
            "mqt_challenge_encode",
        ),
        "refresh the key": ("mqt_sec_refresh16",),
        "s * c and e * c": ("mqt_sparse_product",),
        "check z": ("mqt_z_is_in_range",),
        "check w": ("mqt_w_is_well_rounded",),
        "release z": ("mqt_reveal_z", "mqt_pack_z"),
        "wipe": ("mqt_wipe", "mqt_wipe_stack"),
    },
)


def _is_telling(passes: list[int]) -> bool:
    """One attempt fails for z. Another fails at its very last verdict, so that nothing else
    stands between its z and the output.
    """
    *failed, accepted = passes
    return accepted - 1 in failed and min(failed) < _GROUPS


LANDMARKS = Landmarks(
    public_key_option=8,
    expansion="mqt_public_a_expand_pausing",
    decision="mqt_reveal_all_in_range",
    check="mqt_verify_as_signer",
    release="mqt_release",
    verifier="mqt_verify_digest",
    is_telling=_is_telling,
)
