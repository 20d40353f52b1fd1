/* The unmasked signer's way from y to the hash, in constant time. */
#ifndef MQT_ROUNDED_PRODUCT_H
#define MQT_ROUNDED_PRODUCT_H

#include <stdint.h>

#include "backend.h"
#include "unmasked/challenge.h"
#include "unmasked/product.h"

#define MQT_ROUNDED_PIECE 256

/* mqt_product_pausing, then mqt_round_and_hash_pausing. */
void mqt_product_and_hash(mqt_challenge_hash *hash, uint32_t v[MQT_N],
                          const uint32_t prepared[MQT_N], const mqt_transformed *a,
                          mqt_product_scratch *scratch, mqt_pauses *pauses)
    MQT_SET_LINK(product_and_hash);

#if MQT_HAS_SCALE_AND_ROUND && !MQT_Q_IS_POW2
/* mqt_ntt_scale, mqt_centred and mqt_high_part in one pass. `rounded` is word-aligned. */
void mqt_scale_and_round(uint8_t rounded[MQT_ROUNDED_PIECE], uint32_t v[MQT_ROUNDED_PIECE],
                         const mqt_modulus *modulus) MQT_SET_LINK(scale_and_round);
#endif

#endif
