/* Every value that masked key generation unmasks, and why it may. All give zeros if masks fail. */
#ifndef MQT_MASKED_KEYGEN_REVEAL_H
#define MQT_MASKED_KEYGEN_REVEAL_H

#include <stdbool.h>

#include "keygen_state.h"

/*
 * Whether a polynomial exceeds its bound. If so it is dropped, and the next one comes from another
 * domain of cSHAKE. If not, that is known of every key. Neither the sum nor T is unmasked.
 */
bool mqt_reveal_exceeds_bound(mqt_keygen_state *state, mqt_planes verdict)
    MQT_LINK(reveal_exceeds_bound);

/* Sets state->seed_a, which is part of the public key. */
void mqt_reveal_seed_a(mqt_keygen_state *state) MQT_LINK(reveal_seed_a);

/*
 * The block of t in state->x, which is part of the public key. It is already reduced mod q: whether
 * adding e wrapped around would say something of e.
 */
void mqt_reveal_t(uint32_t t[MQT_LANES], mqt_keygen_state *state) MQT_LINK(reveal_t);

#endif
