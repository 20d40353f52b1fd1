/* The entries of signing at every order, the release, and the one exit that wipes. */
#include "drafting.h"
#include "kept_matrix.h"
#include "long_steps.h"
#include "verifier.h"
#include "witness.h"

const uint8_t mqt_mldsa_deterministic[MQT_MLDSA_SEED_BYTES] = {0};

typedef struct {
    mqt_draft draft;
    mqt_mldsa_verify_workspace verifier;
} release_check;

_Static_assert(sizeof(release_check) <= sizeof(mqt_mldsa_attempt_workspace), "no room to check");

/* mqt_confirm must follow. The check expands A afresh. */
__attribute__((noinline)) static mqt_status
mqt_mldsa_release(uint8_t *signature, release_check *check, volatile mqt_witness *witness,
                  const uint8_t *public_key, const mqt_key_header *key, mqt_pauses *pauses) {
    const mqt_mldsa_signature *draft = &check->draft.signature;
    mqt_status verdict = MQT_OK;
    uint32_t drafted = 0;
    if (public_key != NULL) {
        drafted = mqt_checksum(draft, sizeof *draft);
        mqt_pause(pauses);
        verdict = mqt_verify_as_signer(draft, witness->digest, public_key, key->known.t0,
                                       &check->verifier, pauses);
    }
    if (mqt_pause_before_writing(pauses) != MQT_OK) {
        return MQT_ERROR_CANCELLED;
    }
    if (verdict != MQT_OK) {
        return MQT_ERROR_CHECK_FAILED;
    }
    witness->verified = drafted;
    memcpy(signature, draft, sizeof *draft);
    return MQT_OK;
}

static mqt_status check_key(const mqt_mldsa_key *key) {
    return mqt_key_header_of(key)->marker == MQT_KEY_FILLED ? MQT_OK : MQT_ERROR_NO_KEY;
}

static unsigned max_attempts(const mqt_control *control) {
    const uint32_t asked = control != NULL ? control->max_attempts : 0;
    return asked == 0 || asked > MQT_MAX_ATTEMPTS ? MQT_MAX_ATTEMPTS : (unsigned)asked;
}

/* Signs if all went well so far, and wipes in any case. */
static mqt_status sign(uint8_t *signature, mqt_status status, mqt_signing *signing,
                       mqt_mldsa_key *key, const mqt_mldsa_sign_options *options,
                       mqt_mldsa_attempt_workspace *work, volatile mqt_witness *witness) {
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
    if (status == MQT_OK) {
        status = mqt_mldsa_release(signature, check, witness, chosen.public_key,
                                   mqt_key_header_of(key), signing->pauses);
    }
    if (status == MQT_OK && chosen.report != NULL) {
        *chosen.report = check->draft.report;
    }
    mqt_wipe_pausing(work, sizeof *work, signing->pauses);
    mqt_wipe_stack();
    return status;
}

mqt_status mqt_mldsa_sign_expanded(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES],
                                   const uint8_t mu[MQT_MLDSA_DIGEST_BYTES], mqt_mldsa_key *key,
                                   const mqt_mldsa_expanded_a *a, const mqt_entropy *entropy,
                                   const mqt_mldsa_sign_options *options,
                                   mqt_mldsa_attempt_workspace *work, const mqt_control *control) {
    MQT_WITNESS(witness, signature, mu, options);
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
    status = sign(signature, status, &signing, key, options, work, &witness);
    return mqt_confirm(status, &witness, signature, MQT_MLDSA_SIGNATURE_BYTES);
}

static mqt_status sign_digest(uint8_t *signature, mqt_status status, const uint8_t *mu,
                              mqt_mldsa_key *key, const mqt_entropy *entropy,
                              const mqt_mldsa_sign_options *options, mqt_mldsa_sign_workspace *work,
                              const mqt_control *control, volatile mqt_witness *witness) {
    mqt_pauses storage;
    mqt_signing signing = {.mu = mu,
                           .entropy = entropy,
                           .max_attempts = max_attempts(control),
                           .pauses = mqt_pauses_start(&storage, control)};
#if MQT_MLDSA_LEAN
    status = status != MQT_OK ? status : check_key(key);
#else
    status = status != MQT_OK ? status : mqt_expand_matrix(&work->a, key, signing.pauses);
    signing.a = (const mqt_poly *)(const void *)work->a.opaque;
#endif
    return sign(signature, status, &signing, key, options, &work->attempt, witness);
}

mqt_status mqt_mldsa_sign_digest(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES],
                                 const uint8_t mu[MQT_MLDSA_DIGEST_BYTES], mqt_mldsa_key *key,
                                 const mqt_entropy *entropy, const mqt_mldsa_sign_options *options,
                                 mqt_mldsa_sign_workspace *work, const mqt_control *control) {
    MQT_WITNESS(witness, signature, mu, options);
    const mqt_status status =
        sign_digest(signature, MQT_OK, mu, key, entropy, options, work, control, &witness);
    return mqt_confirm(status, &witness, signature, MQT_MLDSA_SIGNATURE_BYTES);
}

mqt_status mqt_mldsa_sign(uint8_t signature[MQT_MLDSA_SIGNATURE_BYTES], const uint8_t *message,
                          size_t message_length, const uint8_t *context, size_t context_length,
                          mqt_mldsa_key *key, const mqt_entropy *entropy,
                          const mqt_mldsa_sign_options *options, mqt_mldsa_sign_workspace *work,
                          const mqt_control *control) {
    mqt_mldsa_digest_state *state = (mqt_mldsa_digest_state *)(void *)work->attempt.opaque;
    uint8_t digest[MQT_MLDSA_DIGEST_BYTES];
    MQT_WITNESS(witness, signature, digest, options);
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
    status = sign_digest(signature, status, digest, key, entropy, options, work, control, &witness);
    return mqt_confirm(status, &witness, signature, MQT_MLDSA_SIGNATURE_BYTES);
}
