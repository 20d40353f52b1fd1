/*
 * B bounds y; S and E bound s * c and e_i * c; v_i = 2^D [v]_M + [v]_L. docs/masked-signing.md
 * works both checks through in small numbers.
 */
#include "rejection.h"

#include "commit.h"
#include "gadgets/convert.h"
#include "gadgets/sharewise.h"
#include "reveal.h"

#define PAIR_WORDS (MQT_LANES / 2)

_Static_assert(MQT_GROUP >= 128 && MQT_GROUP % MQT_SPARSE_CHUNK == 0, "groups are whole chunks");

/*
 * attempt->x += product + offset mod 2^planes, where the offset is `usual`, or `marked` in the
 * lanes named. That addend lies in [0, 2^width), or in those lanes in [-2^width, 0). So its sign is
 * public, and only `width` planes need converting.
 */
__attribute__((always_inline)) static inline void add_product(mqt_attempt *attempt,
                                                              mqt_arith16 product, int32_t usual,
                                                              int32_t marked, uint32_t lanes,
                                                              unsigned width, unsigned planes) {
    const uint32_t change = (uint32_t)(usual ^ marked) & 0xffffu;
    uint32_t offsets[PAIR_WORDS];
    _Pragma("GCC unroll 16") for (unsigned j = 0; j < PAIR_WORDS; j++) {
        const uint32_t two = lanes >> MQT_LANE(2 * j);
        offsets[j] = (uint32_t)usual * 0x10001u ^ ((two & 1) | (two & 0x100) << 8) * change;
    }
    mqt_share_add_halves(product.words, offsets);
    mqt_sec_arith16_to_bool(&attempt->y, product, width, &attempt->gadgets);
    mqt_bool_set_public(mqt_planes_at(&attempt->y, width), lanes, planes - width);
    mqt_sec_add(mqt_planes_at(&attempt->x, 0), mqt_planes_at(&attempt->y, 0), planes,
                &attempt->gadgets);
}

/* z + B + S + 1 lies in [2S + 1, 2B + 1] exactly if |z| <= B - S. Larger values wrap to 0 .. 2S. */
mqt_planes mqt_check_z_block(mqt_attempt *attempt, size_t block, mqt_arith16 product) {
    const mqt_planes x = mqt_planes_at(&attempt->x, 0);
    mqt_bool_load(x, mqt_y_planes(attempt, block), MQT_Y_PLANES);
    add_product(attempt, product, MQT_S + 1, 0, 0, MQT_BIT_LENGTH(2 * MQT_S + 1), MQT_Y_PLANES);
    mqt_bool_store(mqt_y_planes(attempt, block), x, MQT_Y_PLANES);
    /* mqt_sec_at_least, with its addend worked out by the compiler. */
    uint32_t minus_bound[MQT_Y_PLANES];
    _Pragma("GCC unroll 32") for (unsigned bit = 0; bit < MQT_Y_PLANES; bit++) {
        minus_bound[bit] = 0u - ((0u - (2 * MQT_S + 1)) >> bit & 1);
    }
    mqt_sec_carry(x, minus_bound, MQT_Y_PLANES, &attempt->gadgets);
    return mqt_planes_at(&attempt->x, MQT_Y_PLANES);
}

/*
 * Over the integers, both conditions on w together are lo <= u <= hi for u = [v]_L - e * c. Usually
 * hi = -lo = 2^(D-1) - E - 1. Where [v]_M is the largest, |w| < q/2 - E lowers hi, and where it is
 * the smallest it raises lo; either leaves CLIPPED_COUNT values.
 *
 * The complement of the low planes is 2^(D-1) - [v]_L. Adding e * c + E gives 2^D - 1 - (u - lo),
 * and the allowed values are at the top. Where lo is raised, adding e * c - E - 1 gives hi - u
 * instead: they are at the bottom, and the comparison is flipped.
 */
#define USUAL_COUNT ((1u << MQT_D) - 2 * MQT_E - 1)
#define CLIPPED_COUNT (MQT_Q / 2 - (MQT_ROUNDED_MAX << MQT_D) + MQT_LOW_BIAS - 2 * MQT_E)
_Static_assert(CLIPPED_COUNT > 0 && CLIPPED_COUNT <= USUAL_COUNT, "q must clip one class a side");

mqt_planes mqt_check_w_block(mqt_attempt *attempt, size_t i, size_t block, mqt_arith16 product) {
    const mqt_clipped_lanes clipped = attempt->clipped[i][block];
    const mqt_planes x = mqt_planes_at(&attempt->x, 0);
    mqt_bool_load(x, mqt_low_planes(attempt, i, block), MQT_D);
    mqt_bool_flip(x, UINT32_MAX, MQT_D);
    add_product(attempt, product, MQT_E, -MQT_E - 1, clipped.low, MQT_BIT_LENGTH(2 * MQT_E + 1),
                MQT_D);

    /* Adding `count` carries for the top `count` values, and adding -count for all but the bottom.
     */
    uint32_t addend[MQT_D];
    _Pragma("GCC unroll 32") for (unsigned bit = 0; bit < MQT_D; bit++) {
        addend[bit] = (USUAL_COUNT >> bit & 1 ? ~(clipped.high | clipped.low) : 0) |
                      (CLIPPED_COUNT >> bit & 1 ? clipped.high : 0) |
                      ((0u - CLIPPED_COUNT) >> bit & 1 ? clipped.low : 0);
    }
    mqt_sec_carry(x, addend, MQT_D, &attempt->gadgets);
    mqt_bool_flip(mqt_planes_at(&attempt->x, MQT_D), clipped.low, 1);
    return mqt_planes_at(&attempt->x, MQT_D);
}

static void multiply_chunk(mqt_attempt *attempt, const mqt_masked_key *key, size_t polynomial,
                           unsigned first) {
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_sparse_product(attempt->shares[u].polynomials.halves + 2 * (size_t)MQT_CHUNK_START,
                           key->shares[u].polynomials[polynomial].coefficients, &attempt->c, first);
        mqt_end_share_call();
        if (u % 2 == 1) {
            mqt_gadgets_pause(&attempt->gadgets);
        }
    }
}

/* Key polynomial 0 is s, for z. Polynomial i + 1 is for w_i. */
static bool all_in_range(mqt_attempt *attempt, mqt_masked_key *key, size_t polynomial) {
    const mqt_planes verdict = mqt_planes_at(&attempt->verdict, 0);
    mqt_sec_refresh16(mqt_key_polynomial_shares(key, (unsigned)polynomial), MQT_N / 2,
                      &attempt->gadgets);
    if (attempt->gadgets.masks.error != 0) {
        return false; /* a key that was not refreshed is not used */
    }
    for (unsigned first = 0; first < MQT_N; first += MQT_LANES) {
        const unsigned in_chunk = first & (MQT_SPARSE_CHUNK - 1);
        const unsigned in_group = first & (MQT_GROUP - 1);
        if (in_chunk == 0) {
            multiply_chunk(attempt, key, polynomial, first);
        }
        const mqt_arith16 product = {attempt->shares[0].polynomials.words + MQT_CHUNK_START +
                                         in_chunk / 2,
                                     MQT_ATTEMPT_STRIDE};
        const size_t block = first / MQT_LANES;
        const mqt_planes passed = polynomial == 0
                                      ? mqt_check_z_block(attempt, block, product)
                                      : mqt_check_w_block(attempt, polynomial - 1, block, product);
        if (in_group == 0) {
            mqt_bool_copy(verdict, passed, 1);
        } else {
            mqt_sec_and(verdict, verdict, passed, 1, &attempt->gadgets);
        }
        if (!mqt_gadgets_work(&attempt->gadgets) ||
            (in_group == MQT_GROUP - MQT_LANES && !mqt_reveal_all_in_range(attempt))) {
            return false;
        }
    }
    return true;
}

bool mqt_z_is_in_range(mqt_attempt *attempt, mqt_masked_key *key) {
    return all_in_range(attempt, key, 0);
}

bool mqt_w_is_well_rounded(mqt_attempt *attempt, mqt_masked_key *key, size_t i) {
    return all_in_range(attempt, key, i + 1);
}
