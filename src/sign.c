/* What signing has in common at every order, with the one exit that wipes. */
#include "draft.h"
#include "key_header.h"
#include "mqtesla.h"
#include "public_a.h"
#include "release.h"
#include "wipe.h"

void mqt_key_wipe(mqt_key *key) {
    mqt_wipe(key, sizeof *key);
}

mqt_status mqt_expand_a(mqt_expanded_a *a, const mqt_key *key) {
    const mqt_key_header *header = mqt_key_header_of(key);
    if (header->marker != MQT_KEY_FILLED) {
        return MQT_ERROR_NO_KEY;
    }
    mqt_public_a_expand((mqt_public_a *)(void *)a->opaque, header->seed_a);
    return MQT_OK;
}

static mqt_status check_key_and_a(const mqt_key *key, const mqt_public_a *a) {
    const mqt_key_header *header = mqt_key_header_of(key);
    if (header->marker != MQT_KEY_FILLED) {
        return MQT_ERROR_NO_KEY;
    }
    return memcmp(header->seed_a, a->seed, MQT_SEED_BYTES) == 0 ? MQT_OK
                                                                : MQT_ERROR_WRONG_EXPANDED_A;
}

static mqt_status sign(uint8_t *signature, const uint8_t *digest, mqt_key *key,
                       const mqt_expanded_a *a, const mqt_entropy *entropy,
                       const mqt_sign_options *options, mqt_attempt_workspace *work,
                       const volatile mqt_witness *witness) {
    const mqt_sign_options chosen = options != NULL ? *options : (mqt_sign_options){0};
    mqt_draft draft;
    mqt_status status = check_key_and_a(key, mqt_public_a_of(a));
    if (status == MQT_OK) {
        status = mqt_draft_signature(&draft, digest, key, mqt_public_a_of(a), entropy,
                                     chosen.sampler, work);
    }
    /* Only the release may report success. The barrier keeps a skipped branch from doing so. */
    mqt_status released = MQT_ERROR_CHECK_FAILED;
    if (status == MQT_OK) {
        released = mqt_release(signature, draft.signature, witness, chosen.public_key, work);
        if (released == MQT_OK && chosen.report != NULL) {
            *chosen.report = draft.report;
        }
    }
    mqt_wipe(&draft, sizeof draft);
    mqt_wipe(work, sizeof *work);
    mqt_wipe_stack();
    status = (mqt_status)mqt_value_barrier((uint32_t)status);
    return status != MQT_OK ? status : released;
}

mqt_status mqt_sign_expanded(uint8_t signature[MQT_SIGNATURE_BYTES],
                             const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                             const mqt_expanded_a *a, const mqt_entropy *entropy,
                             const mqt_sign_options *options, mqt_attempt_workspace *work) {
    const volatile mqt_witness witness = {signature, digest};
    return sign(signature, digest, key, a, entropy, options, work, &witness);
}

mqt_status mqt_sign_digest(uint8_t signature[MQT_SIGNATURE_BYTES],
                           const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                           const mqt_entropy *entropy, const mqt_sign_options *options,
                           mqt_sign_workspace *work) {
    const volatile mqt_witness witness = {signature, digest};
    const mqt_status status = mqt_expand_a(&work->a, key);
    if (status != MQT_OK) {
        return status;
    }
    return sign(signature, digest, key, &work->a, entropy, options, &work->attempt, &witness);
}

mqt_status mqt_sign(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *message, size_t length,
                    mqt_key *key, const mqt_entropy *entropy, mqt_sign_workspace *work) {
    uint8_t digest[MQT_DIGEST_BYTES];
    mqt_digest(digest, message, length);
    return mqt_sign_digest(signature, digest, key, entropy, NULL, work);
}
