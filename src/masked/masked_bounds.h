/*
 * checkS and checkE under masks.
 *
 * The H largest magnitudes add up to the least H * T + sum(max(|x| - T, 0)) over all T, which the
 * Hth largest magnitude attains. That T is found bit by bit and stays masked: nothing is sorted.
 *
 * Security: PINI.
 * Reveals:  nothing.
 */
#ifndef MQT_MASKED_BOUNDS_H
#define MQT_MASKED_BOUNDS_H

#include "keygen_state.h"

/* A masked plane: all ones if the polynomial's H largest magnitudes pass its bound, else zeros. */
mqt_planes mqt_masked_exceeds_bound(mqt_keygen_state *state, size_t polynomial)
    MQT_LINK(masked_exceeds_bound);

#endif
