/* Rounding and the checks on z and w against their definitions, on every boundary. */
#include <stdlib.h>

#include "gadgets/convert.h"
#include "masked/commit.h"
#include "masked/rejection.h"
#include "masked/reveal.h"
#include "masked/sampler.h"
#include "support/shares.h"

static mqt_attempt attempt;
static uint32_t product_words[MQT_SHARES][16];
static const mqt_arith16 product = {(uint32_t *)product_words, 16};

#define EACH_LANE for (unsigned c = 0; c < 32; c++)

static int32_t centred(int64_t value, int64_t modulus) {
    const int64_t rest = (value % modulus + modulus) % modulus;
    return (int32_t)(rest > modulus / 2 ? rest - modulus : rest);
}

static int32_t low_part(int64_t value) {
    return centred(centred(value, MQT_Q), 1 << MQT_D);
}

static int32_t high_part(int64_t value) {
    return (centred(value, MQT_Q) - low_part(value)) / (1 << MQT_D);
}

static uint32_t mod_q(int64_t value) {
    return (uint32_t)((value % MQT_Q + MQT_Q) % MQT_Q);
}

static int32_t around_zero(int32_t reach) {
    return (int32_t)(test_random() % (uint32_t)(2 * reach + 1)) - reach;
}

/* What a key within `bound` can give, most often at or next to the extremes. */
static void share_product(int32_t values[32], int32_t bound) {
    test_random_bytes(product_words, sizeof product_words);
    EACH_LANE {
        const int32_t kinds[6] = {bound, -bound, bound - 1, 1 - bound, 0, around_zero(bound)};
        values[c] = kinds[test_random() % 6];
        const unsigned shift = 16 * (c % 2);
        uint32_t rest = (uint32_t)values[c];
        for (unsigned u = 1; u < MQT_SHARES; u++) {
            rest -= product_words[u][c / 2] >> shift;
        }
        product_words[0][c / 2] &= ~(0xffffu << shift);
        product_words[0][c / 2] |= (rest & 0xffff) << shift;
    }
}

static unsigned lane_of(mqt_planes plane, unsigned c) {
    return open_packed((mqt_packed_bool){plane.first, MQT_MAX_PLANES}, c, 1);
}

static void test_z(unsigned outcomes[2]) {
    int32_t sc[32];
    uint32_t biased_y[32];
    share_product(sc, MQT_S);
    EACH_LANE {
        const int32_t edge = MQT_B - MQT_S;
        const int32_t kinds[5] = {edge - sc[c], -edge - sc[c], MQT_B, -MQT_B, around_zero(MQT_B)};
        const int32_t y = kinds[test_random() % 5] + around_zero(2);
        biased_y[c] = (uint32_t)((y > MQT_B + 1 ? MQT_B + 1 : y < -MQT_B ? -MQT_B : y) + MQT_B);
    }
    const size_t block = test_random() % MQT_BLOCKS;
    share_bool(&attempt.x, biased_y, MQT_Y_PLANES);
    mqt_sec_draw_arith(mqt_y_words(&attempt, block), MQT_Q, &attempt.gadgets);
    mqt_y_from_planes(&attempt, block);

    const mqt_planes passed = mqt_check_z_block(&attempt, block, product);
    unsigned verdicts[32];
    EACH_LANE {
        verdicts[c] = lane_of(passed, c);
    }
    uint32_t revealed[32];
    mqt_reveal_z(revealed, &attempt, block);
    EACH_LANE {
        const int32_t y = (int32_t)biased_y[c] - MQT_B;
        CHECK(open_arith(mqt_y_words(&attempt, block), c, MQT_Q) == mod_q(y));
        CHECK(verdicts[c] == (abs(y + sc[c]) <= MQT_B - MQT_S));
        CHECK(!verdicts[c] || (int32_t)revealed[c] == y + sc[c]);
        CHECK(!verdicts[c] || y != MQT_B + 1);
        outcomes[verdicts[c]]++;
    }
    transcript_add(revealed, sizeof revealed);
}

/* A v that is, or whose w is, next to a point where rounding or a condition changes. */
static uint32_t edgy_v(int32_t ec) {
    const int32_t high[4] = {MQT_ROUNDED_MAX, -MQT_ROUNDED_MAX, 0, around_zero(MQT_ROUNDED_MAX)};
    const int64_t side = test_random() % 2 ? 1 : -1;
    const int64_t points[4] = {(int64_t)high[test_random() % 4] * (1 << MQT_D) +
                                   side * (1 << (MQT_D - 1)),
                               side * (MQT_Q / 2), 0, test_random()};
    const int64_t shifts[4] = {0, ec, ec + MQT_E, ec - MQT_E};
    const int64_t point = points[test_random() % 4];
    const int64_t shift = shifts[test_random() % 4];
    return mod_q(point + shift + around_zero(2));
}

static void test_w(unsigned outcomes[2]) {
    int32_t ec[32];
    uint32_t v[32];
    const size_t i = test_random() % MQT_K;
    const size_t block = test_random() % MQT_BLOCKS;
    share_product(ec, MQT_E);
    EACH_LANE {
        v[c] = edgy_v(ec[c]);
        share_arith(mqt_v_words(&attempt, i, block), c, v[c], MQT_Q);
    }
    uint32_t bytes[8];
    mqt_round_block(&attempt, i, block);
    mqt_reveal_rounded(bytes, &attempt.clipped[i][block], &attempt);
    const mqt_planes passed = mqt_check_w_block(&attempt, i, block, product);
    EACH_LANE {
        CHECK((uint8_t)(bytes[c / 4] >> 8 * (c % 4)) == (uint8_t)high_part(v[c]));
        CHECK(open_packed(mqt_low_planes(&attempt, i, block), c, MQT_D) ==
              (uint32_t)(low_part(v[c]) + MQT_LOW_BIAS));
        const int64_t w = (int64_t)v[c] - ec[c];
        const unsigned expected = abs(centred(w, MQT_Q)) < MQT_Q / 2 - MQT_E &&
                                  abs(low_part(w)) < (1 << (MQT_D - 1)) - MQT_E;
        CHECK(lane_of(passed, c) == expected);
        outcomes[expected]++;
    }
    transcript_add(passed.first, 4);
}

int main(void) {
    const mqt_entropy entropy = {test_entropy, NULL};
    CHECK(mqt_attempt_start(&attempt, &entropy) == MQT_OK);
    unsigned z_outcomes[2] = {0};
    unsigned w_outcomes[2] = {0};
    for (unsigned round = 0; round < 600; round++) {
        test_z(z_outcomes);
        test_w(w_outcomes);
    }
    CHECK(z_outcomes[0] > 3000 && z_outcomes[1] > 3000);
    CHECK(w_outcomes[0] > 3000 && w_outcomes[1] > 3000);
    transcript_print("steps");
    return 0;
}
