/* Rounding and the signer's bounds, on plain coefficients, in constant time. */
#ifndef MQT_ROUNDING_H
#define MQT_ROUNDING_H

#include <stdint.h>

#include "mqtesla.h"
#include "pause.h"
#include "unmasked/challenge.h"
#include "wipe.h"

/* From [0, Q) to (-Q/2, Q/2]. */
static inline int32_t mqt_centred(uint32_t x) {
#if MQT_Q == 2 << MQT_D /* a sign extension, moved by one so that Q / 2 stays positive */
    return ((int32_t)((x - 1) << (31 - MQT_D)) >> (31 - MQT_D)) + 1;
#else
    const uint32_t above_half = mqt_sign_mask((uint32_t)(MQT_Q / 2 - (int32_t)x));
    return (int32_t)x - (int32_t)(MQT_Q & above_half);
#endif
}

/* [x]_M of a centred x. */
static inline int32_t mqt_high_part(int32_t x) {
    return (x + (1 << (MQT_D - 1)) - 1) >> MQT_D;
}

/* The tests below set the top bit of their result for a failure, so that results can be ORed. */
static inline uint32_t mqt_exceeds(int32_t x, int32_t bound) {
    return (uint32_t)((bound - x) | (bound + x));
}

static inline uint32_t mqt_z_fails(int32_t z) {
    return mqt_exceeds(z, MQT_B - MQT_S);
}

/* w is a centred v minus e * c. It needs no reduction: a w that would wrap fails either way. */
static inline uint32_t mqt_w_fails(int32_t w) {
    int32_t low_part = (int32_t)((uint32_t)w << (32 - MQT_D)) >> (32 - MQT_D);
    return mqt_exceeds(w, MQT_Q / 2 - MQT_E - 1) |
           mqt_exceeds(low_part, (1 << (MQT_D - 1)) - MQT_E - 1);
}

/* Centres v, which is in [0, Q), in place, and feeds [v]_M to the hash. */
void mqt_round_and_hash_pausing(mqt_challenge_hash *hash, uint32_t v[MQT_N], mqt_pauses *pauses)
    MQT_SET_LINK(round_and_hash_pausing);

static inline void mqt_round_and_hash(mqt_challenge_hash *hash, uint32_t v[MQT_N]) {
    mqt_round_and_hash_pausing(hash, v, NULL);
}

#endif
