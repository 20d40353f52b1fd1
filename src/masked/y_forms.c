/* From one form of a block of y to both. */
#include "gadgets/convert.h"
#include "gadgets/sharewise.h"
#include "gadgets/transpose.h"
#include "sampler.h"

void mqt_y_from_planes(mqt_attempt *attempt, size_t block) {
    mqt_bool_store(mqt_y_planes(attempt, block), mqt_planes_at(&attempt->x, 0), MQT_Y_PLANES);
    mqt_sec_bool_to_arith(mqt_y_words(attempt, block), &attempt->x, MQT_Y_PLANES, MQT_Q,
                          MQT_Q - MQT_B, &attempt->y, &attempt->gadgets);
}

#if MQT_Q_IS_POW2
#define PLANES (MQT_Y_PLANES + 1)
_Static_assert(MQT_Q == 1 << PLANES, "the top plane must be all that y + B does not use");

void mqt_y_from_share_planes(mqt_attempt *attempt, size_t block) {
    mqt_bool *shares = &attempt->x;
    mqt_bool *sum = &attempt->y;
    mqt_bool_copy(mqt_planes_at(sum, 0), mqt_planes_at(shares, 0), PLANES);
    mqt_sec_sum_shares(sum, PLANES, &attempt->gadgets);
    mqt_bool_store(mqt_y_planes(attempt, block), mqt_planes_at(sum, 0), MQT_Y_PLANES);

    /* In the top plane, XOR is addition mod q: this takes the top bit out of the arithmetic shares.
     */
    const mqt_arith y = mqt_y_words(attempt, block);
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_share_xor(&shares->share[u][PLANES - 1], &sum->share[u][PLANES - 1], 1);
        mqt_share_zero(&shares->share[u][PLANES], MQT_MAX_PLANES - PLANES);
        mqt_planes_to_words(y.words + u * y.stride, shares->share[u], MQT_OCTETS(PLANES));
    }
    mqt_share_add(y.words, MQT_Q - MQT_B);
}
#endif
