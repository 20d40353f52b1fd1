/* The entries of signing at every order, the release, and the one exit that wipes. */
#include "checksum.h"
#include "drafting.h"
#include "kept_matrix.h"
#include "long_steps.h"
#include "verifier.h"

const uint8_t mqt_mldsa_deterministic[MQT_MLDSA_SEED_BYTES] = {0};

/* A second copy of two arguments, so that one fault cannot change what is signed and checked. */
typedef struct {
    const uint8_t *signature;
    const uint8_t *mu;
} witness;

typedef struct {
    mqt_draft draft;
    mqt_mldsa_verify_workspace verifier;
} release_check;

_Static_assert(sizeof(release_check) <= sizeof(mqt_mldsa_attempt_workspace), "no room to check");

/*
 * One fault hits either the signer, and then this check runs as written, or this check, and then
 * the draft is good unless a stray store hit it, which the checksum shows. The copy is read back.
 * The check expands A afresh.
 */
__attribute__((noinline)) static mqt_status
mqt_mldsa_release(uint8_t *signature, release_check *check, const volatile witness *seen,
                  const uint8_t *public_key, const mqt_key_header *key, mqt_pauses *pauses) {
    const mqt_mldsa_signature *draft = &check->draft.signature;
    mqt_status verdict = MQT_OK;
    uint32_t drafted = 0;
    if (public_key != NULL) {
        drafted = mqt_checksum(draft, sizeof *draft);
        mqt_pause(pauses);
        verdict = mqt_verify_as_signer(draft, seen->mu, public_key, key->known.t0, &check->verifier,
                                       pauses);
    }
    if (mqt_pause_before_writing(pauses) != MQT_OK) {
        return MQT_ERROR_CANCELLED;
    }
    if (verdict != MQT_OK ||
        (public_key != NULL && mqt_checksum(draft, sizeof *draft) != drafted)) {
        return MQT_ERROR_CHECK_FAILED;
    }
    memcpy(signature, draft, sizeof *draft);
    if (public_key != NULL && memcmp(seen->signature, draft, sizeof *draft) != 0) {
        mqt_wipe(signature, sizeof *draft);
        return MQT_ERROR_CHECK_FAILED;
    }
    return MQT_OK;
}

static mqt_status check_key(const mqt_mldsa_key *key) {
    return mqt_key_header_of(key)->marker == MQT_KEY_FILLED ? MQT_OK : MQT_ERROR_NO_KEY;
}

static unsigned max_attempts(const mqt_control *control) {
    const uint32_t asked = control != NULL ? control->max_attempts : 0;
    return asked == 0 || asked > MQT_MAX_ATTEMPTS ? MQT_MAX_ATTEMPTS : (unsigned)asked;
}

/*
 * Signs if all went well so far, and wipes in any case. A call that is skipped returns its first
 * argument, so that is not the status.
 */
static mqt_status sign(uint8_t *signature, mqt_status status, mqt_signing *signing,
                       mqt_mldsa_key *key, const mqt_mldsa_sign_options *options,
                       mqt_mldsa_attempt_workspace *work, const volatile witness *seen) {
    const mqt_mldsa_sign_options chosen = options != NULL ? *options : (mqt_mldsa_sign_options){0};
    release_check *check = (release_check *)(void *)work->opaque;
    signing->sampler = chosen.sampler;
    signing->rnd = chosen.rnd;
    if (status == MQT_OK && chosen.sampler != NULL && chosen.rnd != NULL) {
        status = MQT_ERROR_OPTIONS;
    }
    if (status == MQT_OK) {
        status = mqt_draft_signature(work, signing, mqt_masked_key_of(key));
    }
    /* Only the release may report success. The barrier keeps a skipped branch from doing so. */
    mqt_status released = MQT_ERROR_CHECK_FAILED;
    if (status == MQT_OK) {
        released = mqt_mldsa_release(signature, check, seen, chosen.public_key,
                                     mqt_key_header_of(key), signing->pauses);
        if (released == MQT_OK && chosen.report != NULL) {
            *chosen.report = check->draft.report;
        }
    }
    mqt_wipe_pausing(work, sizeof *work, signing->pauses);
    mqt_wipe_stack();
    status = (mqt_status)mqt_value_barrier((uint32_t)status);
    return status != MQT_OK ? status : released;
}

mqt_status mqt_mldsa_sign_expanded(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES],
                                   const uint8_t mu[MQT_MLDSA_DIGEST_BYTES], mqt_mldsa_key *key,
                                   const mqt_mldsa_expanded_a *a, const mqt_entropy *entropy,
                                   const mqt_mldsa_sign_options *options,
                                   mqt_mldsa_attempt_workspace *work, const mqt_control *control) {
    const volatile witness seen = {signature, mu};
    mqt_pauses storage;
    mqt_signing signing = {.mu = mu,
                           .a = (const mqt_poly *)(const void *)a->opaque,
                           .entropy = entropy,
                           .max_attempts = max_attempts(control),
                           .pauses = mqt_pauses_start(&storage, control)};
    mqt_status status = check_key(key);
    if (status == MQT_OK) {
        status = mqt_check_kept_matrix(&mqt_masked_key_of(key)->header, signing.a,
                                       (int32_t *)(void *)work->opaque, signing.pauses);
    }
    return sign(signature, status, &signing, key, options, work, &seen);
}

mqt_status mqt_mldsa_sign_digest(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES],
                                 const uint8_t mu[MQT_MLDSA_DIGEST_BYTES], mqt_mldsa_key *key,
                                 const mqt_entropy *entropy, const mqt_mldsa_sign_options *options,
                                 mqt_mldsa_sign_workspace *work, const mqt_control *control) {
    const volatile witness seen = {signature, mu};
    mqt_pauses storage;
    mqt_signing signing = {.mu = mu,
                           .entropy = entropy,
                           .max_attempts = max_attempts(control),
                           .pauses = mqt_pauses_start(&storage, control)};
#if MQT_MLDSA_LEAN
    const mqt_status status = check_key(key);
#else
    const mqt_status status = mqt_expand_matrix(&work->a, key, signing.pauses);
    signing.a = (const mqt_poly *)(const void *)work->a.opaque;
#endif
    return sign(signature, status, &signing, key, options, &work->attempt, &seen);
}

mqt_status mqt_mldsa_sign(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES], const uint8_t *message,
                          size_t message_length, const uint8_t *context, size_t context_length,
                          mqt_mldsa_key *key, const mqt_entropy *entropy,
                          const mqt_mldsa_sign_options *options, mqt_mldsa_sign_workspace *work,
                          const mqt_control *control) {
    mqt_mldsa_digest_state *state = (mqt_mldsa_digest_state *)(void *)work->attempt.opaque;
    uint8_t digest[MQT_MLDSA_DIGEST_BYTES];
    mqt_pauses storage;
    mqt_pauses *pauses = mqt_pauses_start(&storage, control);
    mqt_status status = mqt_mldsa_key_hash(digest, key);
    if (status == MQT_OK) {
        status = mqt_mldsa_message_init(state, digest, context, context_length);
    }
    if (status == MQT_OK) {
        mqt_absorb_pausing((mqt_shake *)(void *)state, message, message_length, pauses);
        mqt_mldsa_digest_final(digest, state);
        status = mqt_pause_status(pauses);
    }
    if (status != MQT_OK) {
        mqt_wipe_pausing(&work->attempt, sizeof work->attempt, pauses);
        return status;
    }
    return mqt_mldsa_sign_digest(signature, digest, key, entropy, options, work, control);
}
