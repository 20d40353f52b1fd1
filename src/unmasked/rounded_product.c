#include "unmasked/rounded_product.h"

#include <stddef.h>

#include "backend.h"
#include "unmasked/rounding.h"

void mqt_product_and_hash(mqt_challenge_hash *hash, uint32_t v[MQT_N],
                          const uint32_t prepared[MQT_N], const mqt_transformed *a,
                          mqt_product_scratch *scratch, mqt_pauses *pauses) {
#if MQT_HAS_SCALE_AND_ROUND && !MQT_HAS_PRODUCT && !MQT_Q_IS_POW2
    _Static_assert(MQT_D <= 24 && MQT_ROUNDED_PIECE == 256 && offsetof(mqt_modulus, scale) == 12,
                   "rounded_product_m4.S relies on these");
    (void)scratch;
    mqt_product_unscaled(v, prepared, a, pauses);
    for (size_t first = 0; first < MQT_N; first += MQT_ROUNDED_PIECE) {
        _Alignas(4) uint8_t rounded[MQT_ROUNDED_PIECE];
        mqt_scale_and_round(rounded, v + first, mqt_moduli);
        mqt_challenge_hash_absorb(hash, rounded, sizeof rounded);
        mqt_pause(pauses);
    }
#else
    mqt_product_pausing(v, prepared, a, scratch, pauses);
    mqt_pause(pauses);
    mqt_round_and_hash_pausing(hash, v, pauses);
#endif
}
