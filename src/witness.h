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

/*
 * On Arm the pointers are pinned to the registers that brought them, or gcc may store copies. The
 * options come on the stack, and get a load of their own: else one skip could end the check unseen.
 */
#ifdef __arm__
#define MQT_TAKE_ARGUMENTS_(name, output, input, options)                                          \
    register uint8_t *name##_r0 __asm__("r0") = (output);                                          \
    register const uint8_t *name##_r1 __asm__("r1") = (input);                                     \
    __asm__ volatile("str %2, %0\n str %3, %1"                                                     \
                     : "=m"((name).signature), "=m"((name).digest)                                 \
                     : "r"(name##_r0), "r"(name##_r1)                                              \
                     : "memory");                                                                  \
    __asm__ volatile("ldr %0, %1" : "=l"(name##_options) : "m"(options))
#else
#define MQT_TAKE_ARGUMENTS_(name, output, input, options)                                          \
    (name).signature = (output);                                                                   \
    (name).digest = (input);                                                                       \
    name##_options = (options)
#endif

#define MQT_WITNESS(name, output, input, options)                                                  \
    volatile mqt_witness name;                                                                     \
    __typeof__(options) name##_options;                                                            \
    MQT_TAKE_ARGUMENTS_(name, output, input, options);                                             \
    (name).verified = 0;                                                                           \
    (name).public_key = name##_options != NULL ? name##_options->public_key : NULL

/* FNV-1a's step. It need be no hash: nobody chooses the bytes that a fault leaves. */
static inline uint32_t mqt_checksum(const volatile void *memory, size_t length) {
    const volatile uint8_t *bytes = memory;
    uint32_t sum = 1;
    for (size_t i = 0; i < length; i++) {
        sum = (sum ^ bytes[i]) * 0x01000193u;
    }
    return sum;
}

/* The last step of an entry, after every store. Pointers that differ are not written through. */
static inline mqt_status mqt_confirm(mqt_status status, const volatile mqt_witness *witness,
                                     uint8_t *signature, size_t length) {
    if (mqt_value_barrier((uint32_t)status) == MQT_OK && witness->public_key != NULL &&
        mqt_checksum(witness->signature, length) != witness->verified) {
        if (signature == witness->signature) {
            mqt_wipe(signature, length);
        }
        return MQT_ERROR_CHECK_FAILED;
    }
    return status;
}

#endif
