/* What signing has in common at every order. mqt_sign_expanded does the work, and the wiping. */
#include "key_header.h"
#include "mqtesla.h"
#include "public_a.h"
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

mqt_status mqt_sign_digest(uint8_t signature[MQT_SIGNATURE_BYTES],
                           const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                           const mqt_entropy *entropy, const mqt_sign_options *options,
                           mqt_sign_workspace *work) {
    mqt_status status = mqt_expand_a(&work->a, key);
    if (status != MQT_OK) {
        return status;
    }
    return mqt_sign_expanded(signature, digest, key, &work->a, entropy, options, &work->attempt);
}

mqt_status mqt_sign(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *message, size_t length,
                    mqt_key *key, const mqt_entropy *entropy, mqt_sign_workspace *work) {
    uint8_t digest[MQT_DIGEST_BYTES];
    mqt_digest(digest, message, length);
    return mqt_sign_digest(signature, digest, key, entropy, NULL, work);
}
