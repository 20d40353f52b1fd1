/* Signing with a prepared key. Its a is part of the key, so it needs no digest as a kept one does.
 */
#include "mqtesla.h"

#if MQT_ORDER == 0
#include "unmasked/sign_exit.h"

typedef struct {
    mqt_key key;
    mqt_expanded_a a;
} prepared_key;

_Static_assert(sizeof(prepared_key) == sizeof(mqt_prepared_key), "mqt_prepared_key");

mqt_status mqt_prepare_key(mqt_prepared_key *key, const uint8_t *secret_key, size_t length) {
    prepared_key *parts = (prepared_key *)(void *)key->opaque;
    const mqt_status status = mqt_key_import(&parts->key, secret_key, length, NULL);
    return status != MQT_OK ? status : mqt_expand_a(&parts->a, &parts->key);
}

void mqt_prepared_key_wipe(mqt_prepared_key *key) {
    mqt_wipe(key, sizeof *key);
}

mqt_status mqt_sign_prepared(uint8_t signature[MQT_SIGNATURE_BYTES],
                             const uint8_t digest[MQT_DIGEST_BYTES], const mqt_prepared_key *key,
                             const mqt_entropy *entropy, const mqt_sign_options *options,
                             mqt_attempt_workspace *work, const mqt_control *control) {
    MQT_WITNESS(witness, signature, digest, options);
    const prepared_key *parts = (const void *)key->opaque;
    mqt_pauses storage;
    mqt_signing signing = {.digest = digest,
                           .a = mqt_public_a_of(&parts->a),
                           .entropy = entropy,
                           .max_attempts = mqt_max_attempts(control),
                           .pauses = mqt_pauses_start(&storage, control)};
    /* Only a masked signer writes to its key. */
    const mqt_status status =
        sign(signature, MQT_OK, &signing, (mqt_key *)&parts->key, options, work, &witness);
    return mqt_confirm(status, &witness, signature, MQT_SIGNATURE_BYTES);
}

#endif
