#include "pre_seed.h"

/* The source's frames are not ours to bound, so all the stack is wiped after each share. */
MQT_ONE_SHARE static mqt_status draw_share(mqt_keygen_state *state, size_t u) {
    const mqt_status status =
        mqt_fresh_draw(&state->fresh, state->shares[u].draw, MQT_PRE_SEED_DRAW_WORDS);
    mqt_end_share_call();
    mqt_wipe_stack();
    return status;
}

mqt_status mqt_draw_pre_seed(mqt_keygen_state *state) {
    mqt_status status = MQT_OK;
    for (size_t u = 0; status == MQT_OK && u < MQT_SHARES; u++) {
        status = draw_share(state, u);
    }
    return status;
}

void mqt_expand_pre_seed(mqt_keygen_state *state, mqt_packed_bool pre_seed) {
    mqt_masked_shake_init(&state->shake, MQT_XOF_RATE);
    mqt_masked_shake_absorb(&state->shake, pre_seed, MQT_SEED_BYTES);
    mqt_masked_shake_squeeze(mqt_keygen_seed(state, 0), 0, sizeof state->shares[0].seeds,
                             &state->shake);
}
