#include "keygen_reveal.h"

#include "gadgets/transpose.h"

#define T_PLANES MQT_BIT_LENGTH(MQT_Q - 1)

bool mqt_reveal_exceeds_bound(mqt_keygen_state *state, mqt_planes verdict) {
    uint32_t lanes = 0;
    mqt_sec_unmask(&lanes, verdict, 1, &state->gadgets);
    mqt_declassify(&lanes, sizeof lanes);
    return lanes != 0;
}

void mqt_reveal_seed_a(mqt_keygen_state *state) {
    const mqt_planes x = mqt_planes_at(&state->x, 0);
    mqt_bool_load(x, mqt_keygen_seed(state, MQT_SEED_OF_A), MQT_SEED_WORDS);
    mqt_sec_unmask(state->seed_a, x, MQT_SEED_WORDS, &state->gadgets);
    mqt_declassify(state->seed_a, sizeof state->seed_a);
}

void mqt_reveal_t(uint32_t t[MQT_LANES], mqt_keygen_state *state) {
    uint32_t planes[MQT_MAX_PLANES] = {0};
    mqt_sec_unmask(planes, mqt_planes_at(&state->x, 0), T_PLANES, &state->gadgets);
    mqt_declassify(planes, sizeof planes);
    mqt_planes_to_words(t, planes, MQT_OCTETS(T_PLANES));
}
