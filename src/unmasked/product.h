/*
 * Products with the public polynomials a_i in Z_Q[x]/(x^N + 1).
 *
 * No branch, IT block or address depends on a coefficient, so these may run on one share. They
 * leave data in their arrays, in the registers that a call may change, and on Cortex-M4 in at most
 * MQT_PRODUCT_STACK_BYTES below the caller's frame.
 */
#ifndef MQT_PRODUCT_H
#define MQT_PRODUCT_H

#include <stdint.h>

#include "mqtesla.h"
#include "pause.h"
#include "unmasked/ring.h"

#define MQT_PRODUCT_STACK_BYTES 128

/* One a_i in the NTT domain. Every backend makes the same bytes. */
typedef struct {
    int32_t residues[MQT_NTT_PRIMES][MQT_N];
} mqt_transformed;

typedef struct {
    uint32_t words[MQT_PRODUCT_SCRATCH_BYTES / 4];
} mqt_product_scratch;

/*
 * Readies y, in place, for any number of products.
 * Prime Q: y is in [0, Q), or above -Q in two's complement.
 * Q a power of two: bits from log2(Q) up are ignored, and y is unchanged.
 */
void mqt_product_prepare(uint32_t y[MQT_N]) MQT_SET_LINK(product_prepare);

/* v = a * y, in [0, Q) for every set. v may be the same array as `prepared`. It always finishes. */
void mqt_product_pausing(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                         const mqt_transformed *a, mqt_product_scratch *scratch, mqt_pauses *pauses)
    MQT_SET_LINK(product_pausing);

static inline void mqt_product(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                               const mqt_transformed *a, mqt_product_scratch *scratch) {
    mqt_product_pausing(v, prepared, a, scratch, NULL);
}

#if MQT_Q_IS_POW2
/* Transforms the a whose plain coefficients, mod Q, are in residues[0]. */
void mqt_product_transform(mqt_transformed *a) MQT_SET_LINK(product_transform);
#elif !MQT_HAS_PRODUCT
/* The product but for its last step, mqt_ntt_scale. */
void mqt_product_unscaled(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                          const mqt_transformed *a, mqt_pauses *pauses)
    MQT_SET_LINK(product_unscaled);
#endif

#endif
