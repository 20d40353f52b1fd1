/*
 * Keccak-f[1600] on Boolean shares. Chi's products are mqt_sec_and; all else is linear.
 *
 * Sharing:  50 words a share, two a lane, in the backend's order of bits: on Cortex-M4 the even
 *           bits and then the odd, elsewhere a uint64_t. A public state needs no masks: it may
 *           lie in one share, with zeros in the others.
 * Security: PINI.
 * Reveals:  nothing. If the masks' source fails, the state becomes junk.
 * Random:   1,200 P words.
 */
#ifndef MQT_GADGETS_MASKED_KECCAK_H
#define MQT_GADGETS_MASKED_KECCAK_H

#include "boolean.h"

/* A block for each word of a lane. Planes go by column, so the next lane in a row is 5 further. */
typedef struct {
    mqt_bool a[2]; /* plane 5x + y is lane (x, y) of the state */
    mqt_bool b[2]; /* after pi, with six columns: 1, 2, 3, 4, 0 and 1 again */
} mqt_keccak_scratch;

/* `scratch` is left holding shares of the result, each in its own cells. */
void mqt_sec_keccak(mqt_packed_bool state, mqt_keccak_scratch *scratch, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_keccak);

/* The linear steps, by rule 2 of shares.h. From a to b: */
void mqt_share_theta_rho_pi(mqt_keccak_scratch *scratch, size_t share)
    MQT_ORDER_LINK(share_theta_rho_pi);

/* Completes a round once a holds chi's products, without the NOT. Adds `constant`. */
void mqt_share_chi_iota(mqt_keccak_scratch *scratch, size_t share, uint64_t constant)
    MQT_ORDER_LINK(share_chi_iota);

#endif
