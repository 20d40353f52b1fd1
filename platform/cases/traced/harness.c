/* What `mqtesla leakage` calls to set a case up and to check it. It runs on an emulator only. */
#include "harness.h"

#include <string.h>

#include "wipe.h"

enum {
    WARM_UP_ROUNDS = 12,
    ENTROPY_STREAM = 1,
    INPUT_STREAM = 2
};

/* Doty-Humphrey's small fast counting generator: it stands in for the board's noise source. */
typedef struct {
    uint32_t a, b, c, counter;
} generator;

static generator noise;

static uint32_t next_word(generator *g) {
    uint32_t word = g->a + g->b + g->counter++;
    g->a = g->b ^ (g->b >> 9);
    g->b = g->c + (g->c << 3);
    g->c = ((g->c << 21) | (g->c >> 11)) + word;
    return word;
}

static generator seeded(uint32_t seed, uint32_t stream) {
    generator g = {stream, seed, 0, 1};
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        next_word(&g);
    }
    return g;
}

static int fill(void *context, uint8_t *out, size_t length) {
    for (; length >= 4; length -= 4, out += 4) {
        const uint32_t word = next_word(context);
        memcpy(out, &word, 4);
    }
    for (; length > 0; length--) {
        *out++ = (uint8_t)next_word(context);
    }
    return 0;
}

static const mqt_entropy entropy = {fill, &noise};

mqt_status traced_prepare(const test_case *test, traced_input_kind kind, uint32_t input_seed,
                          uint32_t mask_seed) {
    generator inputs = seeded(input_seed, INPUT_STREAM);
    /* Traces of different kinds run in lockstep, so the kind must not steer a branch. */
    const uint32_t set = mqt_value_barrier(0u - (kind & INPUT_ONES));
    const uint32_t kept = mqt_value_barrier(0u - kind / INPUT_SEEDED);
    for (uint32_t i = 0; i < test->input_words; i++) {
        traced_input[i] = (next_word(&inputs) & kept) | set;
    }
    noise = seeded(mask_seed, ENTROPY_STREAM);
    return test->prepare(traced_state, traced_input, &entropy);
}

bool traced_check(const test_case *test) {
    return test->check(traced_state, traced_input);
}
