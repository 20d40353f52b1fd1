/* The masked table search on both sides of every row, and the masked bounds at their edges. */
#include <string.h>

#include "masked/keygen_reveal.h"
#include "masked/masked_bounds.h"
#include "masked/masked_gauss.h"
#include "support/shares.h"

#define LIMB_MASK 0x7fffffffu

static const uint32_t thresholds[MQT_GAUSS_THRESHOLDS][MQT_GAUSS_LIMBS] = {MQT_GAUSS_TABLE};
static mqt_keygen_state state;
static uint16_t magnitudes[MQT_N];

static uint32_t scan_table(const uint32_t words[MQT_GAUSS_LIMBS]) {
    uint32_t count = 0;
    for (size_t row = 0; row < MQT_GAUSS_THRESHOLDS; row++) {
        size_t limb = 0;
        while (limb < MQT_GAUSS_LIMBS - 1 && (words[limb] & LIMB_MASK) == thresholds[row][limb]) {
            limb++;
        }
        count += (words[limb] & LIMB_MASK) >= thresholds[row][limb];
    }
    return count;
}

/* Lanes: the row; one more or less in each limb; the smallest and largest numbers; random ones. */
static void near_row(uint32_t words[MQT_GAUSS_LIMBS], size_t row, size_t lane) {
    for (size_t limb = 0; limb < MQT_GAUSS_LIMBS; limb++) {
        const uint32_t far[3] = {0, LIMB_MASK, test_random()};
        uint32_t word = thresholds[row][limb];
        if (lane >= 28) {
            word = far[lane < 30 ? lane - 28 : 2];
        } else if (limb == lane / 3 % MQT_GAUSS_LIMBS) {
            word += (uint32_t)(lane % 3) - 1;
        } else if (lane >= 12 && limb > lane / 3 % MQT_GAUSS_LIMBS) {
            word = test_random();
        }
        words[limb] = (word & LIMB_MASK) | test_random() << 31;
    }
}

static void check_row(size_t row) {
    uint32_t words[MQT_LANES * MQT_GAUSS_LIMBS];
    for (size_t lane = 0; lane < MQT_LANES; lane++) {
        near_row(words + lane * MQT_GAUSS_LIMBS, row, lane);
    }
    memcpy(state.shares[0].stream, words, sizeof words);
    for (size_t u = 1; u < MQT_SHARES; u++) {
        for (size_t i = 0; i < (size_t)MQT_LANES * MQT_GAUSS_LIMBS; i++) {
            state.shares[u].stream[i] = test_random();
            state.shares[0].stream[i] ^= state.shares[u].stream[i];
        }
    }
    mqt_masked_gauss_block(&state, 1, 2);
    for (unsigned lane = 0; lane < MQT_LANES; lane++) {
        const uint32_t *own = words + (size_t)lane * MQT_GAUSS_LIMBS;
        CHECK(open_packed(mqt_sample_planes(&state, 1, 2, 0), lane, MQT_S_BITS) ==
              (scan_table(own) | own[0] >> 31 << MQT_MAGNITUDE_PLANES));
    }
}

static bool exceeds(size_t polynomial) {
    for (size_t block = 0; block < MQT_SAMPLE_BLOCKS; block++) {
        uint32_t values[MQT_LANES];
        for (size_t c = 0; c < MQT_LANES; c++) {
            values[c] = magnitudes[block * MQT_LANES + c] | test_random() << MQT_MAGNITUDE_PLANES;
        }
        share_bool(&state.x, values, MQT_S_BITS);
        mqt_bool_store(mqt_sample_planes(&state, polynomial, block, 0), mqt_planes_at(&state.x, 0),
                       MQT_S_BITS);
    }
    const mqt_planes verdict = mqt_masked_exceeds_bound(&state, polynomial);
    uint32_t lanes = 0;
    mqt_sec_unmask(&lanes, verdict, 1, &state.gadgets);
    CHECK(lanes == 0 || lanes == UINT32_MAX); /* or the reveal would give more than one bit */
    return mqt_reveal_exceeds_bound(&state, verdict);
}

/* H magnitudes of at least `least` add up to the bound exactly. The others are at most `least`. */
static void check_edge(size_t polynomial, uint32_t bound, uint32_t least) {
    size_t largest[MQT_H];
    for (size_t j = 0; j < MQT_N; j++) {
        magnitudes[j] = (uint16_t)(test_random() % (least + 1));
    }
    for (size_t i = 0; i < MQT_H; i++) {
        largest[i] = i * (MQT_N / MQT_H) + test_random() % (MQT_N / MQT_H);
        magnitudes[largest[i]] = (uint16_t)least;
    }
    const size_t raised = least < bound / MQT_H / 2 ? MQT_H / 2 : MQT_H;
    for (uint32_t sum = MQT_H * least; sum < bound;) {
        uint16_t *magnitude = &magnitudes[largest[test_random() % raised]];
        if (*magnitude < MQT_GAUSS_THRESHOLDS - 1) {
            ++*magnitude;
            sum++;
        }
    }
    CHECK(!exceeds(polynomial));
    magnitudes[largest[test_random() % MQT_H]]++;
    CHECK(exceeds(polynomial));
}

static void check_constant(uint16_t magnitude, bool expected) {
    for (size_t j = 0; j < MQT_N; j++) {
        magnitudes[j] = magnitude;
    }
    CHECK(exceeds(0) == expected);
}

int main(void) {
    const mqt_entropy entropy = {test_entropy, NULL};
    test_random_bytes(&state, sizeof state);
    CHECK(mqt_keygen_start(&state, &entropy) == MQT_OK);
    for (size_t row = 0; row < MQT_GAUSS_THRESHOLDS; row++) {
        check_row(row);
    }
    for (uint32_t below = 0; below <= MQT_E / MQT_H; below += 1 + below / 2) {
        check_edge(0, MQT_S, MQT_S / MQT_H - below);
        check_edge(MQT_K, MQT_E, MQT_E / MQT_H - below);
    }
    check_constant(0, false);
    check_constant(64, true);
    check_constant(MQT_GAUSS_THRESHOLDS, true);
    return 0;
}
