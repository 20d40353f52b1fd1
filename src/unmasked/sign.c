/* The entries of signing, at every order. */
#include "backend.h"
#include "long_steps.h"
#include "mqtesla.h"
#include "unmasked/draft.h"
#include "unmasked/kept_a.h"
#include "unmasked/key_header.h"
#include "unmasked/public_a.h"
#include "unmasked/sign_exit.h"
#include "wipe.h"

void mqt_key_wipe(mqt_key *key) {
    mqt_wipe(key, sizeof *key);
}

mqt_status mqt_key_import(mqt_key *key, const uint8_t *secret_key, size_t length,
                          const mqt_entropy *entropy) {
    return mqt_key_import_with(key, secret_key, length, entropy, NULL);
}

static mqt_status expand_own_a(mqt_expanded_a *a, const mqt_key *key, mqt_pauses *pauses) {
    if (check_key(key) != MQT_OK) {
        return MQT_ERROR_NO_KEY;
    }
    mqt_public_a_expand_pausing((mqt_public_a *)(void *)a->opaque, mqt_key_header_of(key)->seed_a,
                                pauses);
    return mqt_pause_status(pauses);
}

mqt_status mqt_expand_a(mqt_expanded_a *a, const mqt_key *key) {
    return expand_own_a(a, key, NULL);
}

__attribute__((always_inline)) static inline mqt_status
sign_expanded(uint8_t *signature, const uint8_t *digest, mqt_key *key, const mqt_expanded_a *a,
              const mqt_entropy *entropy, const mqt_sign_options *options,
              mqt_attempt_workspace *work, const mqt_control *control,
              volatile mqt_witness *witness) {
    mqt_pauses storage;
    mqt_signing signing = {digest, mqt_public_a_of(a),        entropy,
                           NULL,   mqt_max_attempts(control), mqt_pauses_start(&storage, control)};
    mqt_status status = check_key_and_seed(key, signing.a);
    if (status == MQT_OK) {
        status = mqt_check_kept_a(key, signing.a, work, signing.pauses);
    }
    status = sign(signature, status, &signing, key, options, work, witness);
    return mqt_confirm(status, witness, signature, MQT_SIGNATURE_BYTES);
}

__attribute__((always_inline)) static inline mqt_status
sign_digest(uint8_t *signature, mqt_status status, const uint8_t *digest, mqt_key *key,
            const mqt_entropy *entropy, const mqt_sign_options *options, mqt_sign_workspace *work,
            const mqt_control *control, volatile mqt_witness *witness) {
    mqt_pauses storage;
    mqt_signing signing = {digest, mqt_public_a_of(&work->a), entropy,
                           NULL,   mqt_max_attempts(control), mqt_pauses_start(&storage, control)};
#if MQT_HAS_OWN_A
    memcpy(work->a.opaque, mqt_key_header_of(key)->seed_a, MQT_SEED_BYTES);
#else
    if (status == MQT_OK) {
        status = expand_own_a(&work->a, key, signing.pauses);
    }
#endif
    status = sign(signature, status, &signing, key, options, &work->attempt, witness);
    return mqt_confirm(status, witness, signature, MQT_SIGNATURE_BYTES);
}

mqt_status mqt_sign_expanded(uint8_t signature[MQT_SIGNATURE_BYTES],
                             const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                             const mqt_expanded_a *a, const mqt_entropy *entropy,
                             const mqt_sign_options *options, mqt_attempt_workspace *work) {
    MQT_WITNESS(witness, signature, digest, options);
    return sign_expanded(signature, digest, key, a, entropy, options, work, NULL, &witness);
}

mqt_status mqt_sign_expanded_with(uint8_t signature[MQT_SIGNATURE_BYTES],
                                  const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                                  const mqt_expanded_a *a, const mqt_entropy *entropy,
                                  const mqt_sign_options *options, mqt_attempt_workspace *work,
                                  const mqt_control *control) {
    MQT_WITNESS(witness, signature, digest, options);
    return sign_expanded(signature, digest, key, a, entropy, options, work, control, &witness);
}

mqt_status mqt_sign_digest(uint8_t signature[MQT_SIGNATURE_BYTES],
                           const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                           const mqt_entropy *entropy, const mqt_sign_options *options,
                           mqt_sign_workspace *work) {
    MQT_WITNESS(witness, signature, digest, options);
    return sign_digest(signature, MQT_OK, digest, key, entropy, options, work, NULL, &witness);
}

mqt_status mqt_sign_digest_with(uint8_t signature[MQT_SIGNATURE_BYTES],
                                const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                                const mqt_entropy *entropy, const mqt_sign_options *options,
                                mqt_sign_workspace *work, const mqt_control *control) {
    MQT_WITNESS(witness, signature, digest, options);
    return sign_digest(signature, MQT_OK, digest, key, entropy, options, work, control, &witness);
}

mqt_status mqt_sign(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *message, size_t length,
                    mqt_key *key, const mqt_entropy *entropy, mqt_sign_workspace *work) {
    uint8_t digest[MQT_DIGEST_BYTES];
    mqt_digest(digest, message, length);
    return mqt_sign_digest(signature, digest, key, entropy, NULL, work);
}

/* Not inlined, so that its state lies in the stack that signing reuses and wipes. */
__attribute__((noinline)) static mqt_status digest_pausing(uint8_t digest[MQT_DIGEST_BYTES],
                                                           const uint8_t *message, size_t length,
                                                           const mqt_control *control) {
    mqt_pauses storage;
    mqt_pauses *pauses = mqt_pauses_start(&storage, control);
    mqt_shake shake;
    mqt_shake_init(&shake, MQT_XOF_RATE);
    mqt_absorb_pausing(&shake, message, length, pauses);
    mqt_shake_squeeze(digest, MQT_DIGEST_BYTES, &shake);
    mqt_wipe(&shake, sizeof shake);
    return mqt_pause_status(pauses);
}

mqt_status mqt_sign_with(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *message,
                         size_t length, mqt_key *key, const mqt_entropy *entropy,
                         const mqt_sign_options *options, mqt_sign_workspace *work,
                         const mqt_control *control) {
    uint8_t digest[MQT_DIGEST_BYTES];
    MQT_WITNESS(witness, signature, digest, options);
    const mqt_status status = digest_pausing(digest, message, length, control);
    return sign_digest(signature, status, digest, key, entropy, options, work, control, &witness);
}
