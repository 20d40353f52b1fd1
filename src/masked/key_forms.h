/*
 * From the accepted samples to the arithmetic shares of the key, and to t = a * s + e.
 *
 * Security: PINI steps, and the conversions of gadgets/convert.h.
 * Reveals:  nothing.
 */
#ifndef MQT_MASKED_KEY_FORMS_H
#define MQT_MASKED_KEY_FORMS_H

#include "keygen_state.h"

/* Sets a block of `out`, which is that polynomial of the key. */
void mqt_store_key_block(mqt_arith16 out, mqt_keygen_state *state, size_t polynomial, size_t block)
    MQT_LINK(store_key_block);

/* Sets each share's s, mod q and ready for products. */
void mqt_prepare_s(mqt_keygen_state *state) MQT_LINK(prepare_s);

/* Sets each share's t to state->a * s. */
void mqt_multiply_s(mqt_keygen_state *state) MQT_LINK(multiply_s);

/* Adds a block of e_polynomial to that product, and leaves the planes of t mod q in state->x. */
void mqt_add_error_block(mqt_keygen_state *state, size_t polynomial, size_t block)
    MQT_LINK(add_error_block);

#endif
