/*
 * The pre-seed, which is the whole key, and the seeds that it expands to.
 *
 * Security: steps on one share, and masked SHAKE.
 * Reveals:  nothing.
 */
#ifndef MQT_MASKED_PRE_SEED_H
#define MQT_MASKED_PRE_SEED_H

#include "keygen_state.h"

static inline mqt_packed_bool mqt_drawn_pre_seed(mqt_keygen_state *state) {
    return (mqt_packed_bool){state->shares[0].draw + MQT_WITNESS_WORDS, MQT_KEYGEN_STRIDE};
}

/* Fills mqt_drawn_pre_seed, each share by a draw of its own. */
MQT_MUST_CHECK mqt_status mqt_draw_pre_seed(mqt_keygen_state *state) MQT_LINK(draw_pre_seed);

/* Sets every mqt_keygen_seed. */
void mqt_expand_pre_seed(mqt_keygen_state *state, mqt_packed_bool pre_seed)
    MQT_LINK(expand_pre_seed);

#endif
