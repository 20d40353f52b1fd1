/*
 * What makes the check before release hold against one fault. The fault hits the signer, and then
 * the check runs as written. Or it comes later and meets a good draft, which it may spoil or lose:
 * so a signing ends by comparing the output with the checksum of the draft that was verified.
 */
#ifndef MQT_WITNESS_H
#define MQT_WITNESS_H

#include "mqtesla_common.h"
#include "wipe.h"

/*
 * Each entry fills one straight from its arguments, so they reach the check by another way than
 * they reach the signer. With one copy, one skipped move would make both agree on the wrong place.
 */
typedef struct {
    uint8_t *signature;
    const uint8_t *digest;
    const uint8_t *public_key; /* NULL: no check was asked for */
    uint32_t verified;         /* the release sets it to the draft's checksum */
} mqt_witness;

#define MQT_WITNESS(signature, digest, options)                                                    \
    { signature, digest, (options) != NULL ? (options)->public_key : NULL, 0 }

/* FNV-1a's step. It need be no hash: nobody chooses the bytes that a fault leaves. */
static inline uint32_t mqt_checksum(const volatile void *memory, size_t length) {
    const volatile uint8_t *bytes = memory;
    uint32_t sum = 1;
    for (size_t i = 0; i < length; i++) {
        sum = (sum ^ bytes[i]) * 0x01000193u;
    }
    return sum;
}

/* The last step of an entry, after every store. */
static inline mqt_status mqt_confirm(mqt_status status, const volatile mqt_witness *witness,
                                     size_t length) {
    if (mqt_value_barrier((uint32_t)status) == MQT_OK && witness->public_key != NULL &&
        mqt_checksum(witness->signature, length) != witness->verified) {
        mqt_wipe(witness->signature, length);
        return MQT_ERROR_CHECK_FAILED;
    }
    return status;
}

#endif
