#include "unmasked/product.h"

#include "backend.h"
#include "unmasked/crt.h"

#if !MQT_HAS_PRODUCT && MQT_Q_IS_POW2

/* The scale goes into a, so that products need none. */
void mqt_product_transform(mqt_transformed *a) {
    mqt_crt_split(a->residues[0], a->residues[1], (const uint32_t *)a->residues[0]);
    for (unsigned i = 0; i < MQT_NTT_PRIMES; i++) {
        mqt_ntt_forward(a->residues[i], &mqt_moduli[i]);
        mqt_ntt_scale(a->residues[i], &mqt_moduli[i]);
    }
}

/* There is only one a, so nothing is gained by transforming y ahead. */
void mqt_product_prepare(uint32_t y[MQT_N]) { /* NOLINT(readability-non-const-parameter) */
    (void)y;
}

void mqt_product_pausing(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                         const mqt_transformed *a, mqt_product_scratch *scratch,
                         mqt_pauses *pauses) {
    int32_t *residues[MQT_NTT_PRIMES] = {(int32_t *)v, (int32_t *)scratch->words};
    mqt_crt_split(residues[0], residues[1], prepared);
    for (unsigned i = 0; i < MQT_NTT_PRIMES; i++) {
        mqt_ntt_forward(residues[i], &mqt_moduli[i]);
        mqt_pause(pauses);
        mqt_ntt_multiply(residues[i], residues[i], a->residues[i], &mqt_moduli[i]);
        mqt_ntt_inverse(residues[i], &mqt_moduli[i]);
    }
    mqt_pause(pauses);
    mqt_crt_join(v, residues[0], residues[1]);
}

#elif !MQT_HAS_PRODUCT

void mqt_product_prepare(uint32_t y[MQT_N]) {
    mqt_ntt_forward((int32_t *)y, mqt_moduli);
}

void mqt_product_unscaled(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                          const mqt_transformed *a, mqt_pauses *pauses) {
    mqt_ntt_multiply((int32_t *)v, (const int32_t *)prepared, a->residues[0], mqt_moduli);
    mqt_pause(pauses); /* p-III's inverse transform is the longest step of any call */
    mqt_ntt_inverse((int32_t *)v, mqt_moduli);
    mqt_pause(pauses);
}

void mqt_product_pausing(uint32_t v[MQT_N], const uint32_t prepared[MQT_N],
                         const mqt_transformed *a, mqt_product_scratch *scratch,
                         mqt_pauses *pauses) {
    (void)scratch;
    mqt_product_unscaled(v, prepared, a, pauses);
    mqt_ntt_scale((int32_t *)v, mqt_moduli);
}

#endif
