/* The scheme's sampler of s and e, unmasked. The caller wipes the stack afterwards. */
#ifndef MQT_GAUSS_H
#define MQT_GAUSS_H

#include <stdint.h>

#include "gauss_table.h"
#include "mqtesla_params.h"

void mqt_sample_gauss(uint16_t poly[MQT_N], const uint8_t seed[MQT_SEED_BYTES], unsigned nonce)
    MQT_SET_LINK(sample_gauss);

extern const uint32_t
    mqt_gauss_thresholds[MQT_GAUSS_THRESHOLDS][MQT_GAUSS_LIMBS] MQT_SET_LINK(gauss_thresholds);

/*
 * Two coefficients, in two's complement, from their random words. The magnitude is the number of
 * thresholds that the words' low 31 bits reach; the first word's top bit is the sign.
 */
void mqt_gauss_pair(uint16_t pair[2], const uint32_t words[2 * MQT_GAUSS_LIMBS])
    MQT_SET_LINK(gauss_pair);

#endif
