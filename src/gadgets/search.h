/*
 * Where each of 32 masked numbers falls in a public sorted table: a binary search without lookups.
 *
 * Each level has one plane a node, set in the lanes that have reached it. The threshold that a lane
 * meets is then linear in these selectors, so a level costs one comparison, not one a row.
 *
 * Sharing:  Boolean planes, the least significant first.
 * Security: PINI.
 * Reveals:  nothing. Branches and addresses depend only on the table.
 * Random:   about (32 * limbs * bits + rows / 2) P words.
 */
#ifndef MQT_GADGETS_SEARCH_H
#define MQT_GADGETS_SEARCH_H

#include "boolean.h"

#define MQT_LIMB_BITS 31
#define MQT_MAX_LIMBS 4
#define MQT_MAX_ROWS 255

/* Positive numbers in ascending order, each in limbs of 31 bits, the most significant first. */
typedef struct {
    const uint32_t *words;
    unsigned rows, limbs;
} mqt_search_table;

typedef struct {
    uint32_t selectors[(MQT_MAX_ROWS + 1) / 2];
    uint32_t addend[MQT_MAX_LIMBS * MQT_LIMB_BITS]; /* minus the threshold of each lane */
    uint32_t sums[16];                              /* of the subsets of four selectors */
} mqt_search_share;

typedef struct {
    mqt_bool x, y;
    mqt_search_share shares[MQT_SHARES];
} mqt_search_scratch;

/*
 * count = the number of rows that are at most `value`, on as many planes as `rows` has bits.
 * `value` has 31 planes a limb.
 */
void mqt_sec_search(mqt_packed_bool count, mqt_packed_bool value, const mqt_search_table *table,
                    mqt_search_scratch *scratch, mqt_gadgets *gadgets) MQT_ORDER_LINK(sec_search);

#endif
