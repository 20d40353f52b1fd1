/*
 * SHAKE (FIPS 202) and cSHAKE (SP 800-185), fed and read in pieces of any size and alignment.
 *
 * Initialise, absorb any number of times, then squeeze any number of times: the first squeeze pads.
 * After hashing a secret, wipe the state and the stack.
 */
#ifndef MQT_SHAKE_H
#define MQT_SHAKE_H

#include <stddef.h>
#include <stdint.h>

#include "keccak.h"

#define MQT_SHAKE128_RATE 168
#define MQT_SHAKE256_RATE 136

typedef struct {
    mqt_keccak keccak;
    uint32_t rate;
    uint32_t position; /* bytes of this block already absorbed or squeezed */
    uint8_t suffix;    /* the domain bits and the first padding bit; 0 once squeezing */
} mqt_shake;

/* `rate` is one of the two above. */
void mqt_shake_init(mqt_shake *shake, unsigned rate);

/* cSHAKE with no function name. The customisation string is `domain`, low byte first. */
void mqt_cshake_init(mqt_shake *shake, unsigned rate, uint16_t domain);

/* The same for cSHAKE128, from a state of keccak_tables.h that has absorbed the domain. */
void mqt_cshake128_resume(mqt_shake *shake, const mqt_keccak *header);

void mqt_shake_absorb(mqt_shake *shake, const uint8_t *in, size_t length);
void mqt_shake_squeeze(uint8_t *out, size_t length, mqt_shake *shake);

/* How many of `length` bytes still fit the current block. */
static inline size_t mqt_shake_fitting_block(const mqt_shake *shake, size_t length) {
    const size_t room = shake->rate - shake->position;
    return length < room ? length : room;
}

#endif
