/*
 * The scheme's Gaussian sampler under masks: cSHAKE, and a search of its cumulative table.
 *
 * Security: PINI.
 * Reveals:  nothing.
 */
#ifndef MQT_MASKED_GAUSS_H
#define MQT_MASKED_GAUSS_H

#include "keygen_state.h"

/* Sets the samples of one polynomial to Gauss(seed, nonce). */
void mqt_masked_gauss(mqt_keygen_state *state, size_t polynomial, mqt_packed_bool seed,
                      unsigned nonce) MQT_LINK(masked_gauss);

/* One block of them, from the words in each share's `stream`. */
void mqt_masked_gauss_block(mqt_keygen_state *state, size_t polynomial, size_t block)
    MQT_LINK(masked_gauss_block);

#endif
