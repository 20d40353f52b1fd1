/*
 * The entry points that `mqtesla probe` runs. The tool fills the blocks and the pool of masks, and
 * calls one of them with two public numbers.
 */
#include "gadgets/convert.h"
#include "gadgets/kernels.h"
#include "wipe.h"

mqt_bool probe_x, probe_y, probe_z;
mqt_gadgets probe_gadgets;
uint32_t *const probe_pool = probe_gadgets.masks.pool;
uint32_t *const probe_masks_used = &probe_gadgets.masks.handed_out;
uint32_t *const probe_pool_end = &probe_gadgets.masks.end;

#define X mqt_planes_at(&probe_x, 0)
#define Y mqt_planes_at(&probe_y, 0)
#define ARITH_X ((mqt_arith){X.first, MQT_MAX_PLANES})
#define ARITH_Y ((mqt_arith){Y.first, MQT_MAX_PLANES})
#define SUBJECT(name)                                                                              \
    void probe_##name(unsigned count, uint32_t q);                                                 \
    void probe_##name(__attribute__((unused)) unsigned count, __attribute__((unused)) uint32_t q)

SUBJECT(and) {
    mqt_sec_and(X, X, Y, count, &probe_gadgets);
}

SUBJECT(add) {
    mqt_sec_add(X, Y, count, &probe_gadgets);
}

SUBJECT(merge) {
    const size_t masks = (size_t)(count - 1) * MQT_PAIRS(MQT_SHARES);
    mqt_merge_kernels[MQT_SHARES - 2](X.first, mqt_masks_take(&probe_gadgets.masks, masks), count);
}

SUBJECT(carry) {
    mqt_sec_carry(X, probe_y.share[0], count, &probe_gadgets);
}

SUBJECT(refresh) {
    mqt_sec_refresh((mqt_packed_bool){X.first, MQT_MAX_PLANES}, count, &probe_gadgets);
}

SUBJECT(refresh16) {
    mqt_sec_refresh16((mqt_arith16){X.first, MQT_MAX_PLANES}, count, &probe_gadgets);
}

SUBJECT(unmask) {
    mqt_sec_unmask(probe_z.share[0], X, count, &probe_gadgets);
}

SUBJECT(abs) {
    mqt_sec_abs(X, count, &probe_gadgets);
}

SUBJECT(sum_shares) {
    mqt_sec_sum_shares(&probe_x, count, &probe_gadgets);
}

SUBJECT(to_bool_pow2) {
    mqt_sec_arith_to_bool_pow2(&probe_z, ARITH_X, count, &probe_gadgets);
}

SUBJECT(to_bool_mod_q) {
    mqt_sec_arith_to_bool_mod_q(&probe_z, ARITH_X, q, 1, 2, &probe_gadgets);
}

SUBJECT(to_arith) {
    mqt_sec_bool_to_arith(ARITH_Y, &probe_x, count, q, 1, &probe_z, &probe_gadgets);
}

/* The control: z = x & y as Ishai, Sahai and Wagner give it, which is SNI but not PINI. */
SUBJECT(isw) {
    const uint32_t *masks = mqt_masks_take(&probe_gadgets.masks, MQT_PAIRS(MQT_SHARES));
    for (size_t u = 0; u < MQT_SHARES; u++) {
        probe_z.share[u][0] = probe_x.share[u][0] & probe_y.share[u][0];
        for (size_t v = 0; v < u; v++) {
            const uint32_t mask = *masks++;
            const uint32_t first = mqt_value_barrier(probe_x.share[u][0] & probe_y.share[v][0]);
            const uint32_t second = mqt_value_barrier(probe_x.share[v][0] & probe_y.share[u][0]);
            const uint32_t both = mqt_value_barrier(mqt_value_barrier(mask ^ first) ^ second);
            probe_z.share[u][0] = mqt_value_barrier(probe_z.share[u][0] ^ both);
            probe_z.share[v][0] = mqt_value_barrier(probe_z.share[v][0] ^ mask);
        }
    }
}
