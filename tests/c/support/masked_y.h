/* Compares the y that a sampler left in an attempt with a plain one. */
#ifndef SUPPORT_MASKED_Y_H
#define SUPPORT_MASKED_Y_H

#include "masked/attempt.h"
#include "shares.h"

static inline void check_both_forms_of_y(mqt_attempt *attempt, const int32_t y[MQT_N]) {
    for (unsigned j = 0; j < MQT_N; j++) {
        const mqt_packed_bool planes = mqt_y_planes(attempt, j / MQT_LANES);
        CHECK(open_packed(planes, j % MQT_LANES, MQT_Y_PLANES) == (uint32_t)(y[j] + MQT_B));
        CHECK(open_arith(mqt_y_words(attempt, 0), j, MQT_Q) == (uint32_t)(y[j] + MQT_Q) % MQT_Q);
    }
}

#endif
