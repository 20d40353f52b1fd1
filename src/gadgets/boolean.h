/*
 * Gadgets on Boolean shares of 32 lanes, with n = MQT_SHARES and P = n(n-1)/2.
 *
 * Security: unless it says otherwise, each is PINI: it is made of PINI kernels and steps on one
 *           share, so gadgets compose without refreshes, whatever their inputs have in common.
 * Reveals:  nothing, but for mqt_sec_unmask. Branches and addresses depend only on the counts.
 */
#ifndef MQT_GADGETS_BOOLEAN_H
#define MQT_GADGETS_BOOLEAN_H

#include "masks.h"
#include "shares.h"

/* What gadgets work with. Start `masks`; a gadget that says so overwrites `spare`. */
typedef struct {
    mqt_masks masks;
    mqt_bool spare;
} mqt_gadgets;

/* Between blocks and tight storage. */
void mqt_bool_load(mqt_planes out, mqt_packed_bool in, unsigned planes) MQT_ORDER_LINK(bool_load);
void mqt_bool_store(mqt_packed_bool out, mqt_planes in, unsigned planes) MQT_ORDER_LINK(bool_store);

static inline void mqt_bool_copy(mqt_planes out, mqt_planes in, unsigned planes) {
    mqt_bool_load(out, (mqt_packed_bool){in.first, MQT_MAX_PLANES}, planes);
}

/* Sets each of the planes to the public word `lanes`. */
void mqt_bool_set_public(mqt_planes out, uint32_t lanes, unsigned planes)
    MQT_ORDER_LINK(bool_set_public);

/* Sets each of the planes to one masked plane that lies elsewhere. */
void mqt_bool_repeat(mqt_planes out, mqt_packed_bool plane, unsigned planes)
    MQT_ORDER_LINK(bool_repeat);

/* Flips the public `lanes` in each of the planes. */
void mqt_bool_flip(mqt_planes x, uint32_t lanes, unsigned planes) MQT_ORDER_LINK(bool_flip);

/* x ^= y */
void mqt_bool_xor(mqt_planes x, mqt_planes y, unsigned planes) MQT_ORDER_LINK(bool_xor);

/* z = x & y. z may be x, but does not overlap y. Random: P words a plane. */
void mqt_sec_and(mqt_planes z, mqt_planes x, mqt_planes y, unsigned planes, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_and);

/* x += y mod 2^planes, for 2 planes or more that do not overlap. Random: (planes - 1) P words. */
void mqt_sec_add(mqt_planes x, mqt_planes y, unsigned planes, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_add);

/* x = abs(x), from two's complement to unsigned. Uses `spare`. Random: (planes - 1) P words. */
void mqt_sec_abs(mqt_planes x, unsigned planes, mqt_gadgets *gadgets) MQT_ORDER_LINK(sec_abs);

/*
 * Sets the plane above x's `planes` to the carry out of x + addend, which is public and may differ
 * between lanes: one word a plane. Random: planes * P words.
 */
void mqt_sec_carry(mqt_planes x, const uint32_t *addend, unsigned planes, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_carry);

/* The same for x >= bound, unsigned, with a public bound from 1 to 2^planes. */
void mqt_sec_at_least(mqt_planes x, uint32_t bound, unsigned planes, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_at_least);

/* Sets every lane of one plane to the AND of all its lanes. Uses `spare`. Random: 5 P words. */
void mqt_sec_all_lanes(mqt_planes x, mqt_gadgets *gadgets) MQT_ORDER_LINK(sec_all_lanes);

/*
 * Fresh shares of the same words, of any number. If the source fails midway, each word is still
 * whole. Security: SNI. Random: P words a word.
 */
void mqt_sec_refresh(mqt_packed_bool x, size_t count, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_refresh);
void mqt_sec_refresh16(mqt_arith16 x, size_t count, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_refresh16);

/* Reveals the planes. Security: NI, given the output. Random: P words a plane. */
void mqt_sec_unmask(uint32_t *out, mqt_planes x, unsigned planes, mqt_gadgets *gadgets)
    MQT_ORDER_LINK(sec_unmask);

#endif
