#include "unmasked/release.h"

#include <string.h>

#include "unmasked/verify.h"

typedef struct {
    uint8_t draft[MQT_SIGNATURE_BYTES];
    mqt_verify_workspace verifier;
} release_check;

_Static_assert(sizeof(release_check) <= sizeof(mqt_attempt_workspace), "no room for the check");

mqt_status mqt_release(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *draft,
                       volatile mqt_witness *witness, const uint8_t *public_key,
                       mqt_attempt_workspace *work, mqt_pauses *pauses) {
    if (public_key == NULL) {
        if (mqt_pause_before_writing(pauses) != MQT_OK) {
            return MQT_ERROR_CANCELLED;
        }
        memcpy(signature, draft, MQT_SIGNATURE_BYTES);
        return MQT_OK;
    }
    release_check *check = (release_check *)(void *)work->opaque;
    memmove(check->draft, draft, MQT_SIGNATURE_BYTES);
    const uint32_t drafted = mqt_checksum(check->draft, MQT_SIGNATURE_BYTES);
    mqt_pause(pauses);
    const mqt_status verdict =
        mqt_verify_as_signer(check->draft, witness->digest, public_key, &check->verifier, pauses);
    if (mqt_pause_before_writing(pauses) != MQT_OK) {
        return MQT_ERROR_CANCELLED;
    }
    if (verdict != MQT_OK) {
        return MQT_ERROR_CHECK_FAILED;
    }
    witness->verified = drafted;
    memcpy(signature, check->draft, MQT_SIGNATURE_BYTES);
    return MQT_OK;
}
