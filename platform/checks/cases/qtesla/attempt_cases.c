/*
 * A whole attempt, in three parts. Varying y changes public values and the control flow, and
 * varying only the key never tests y. Each part therefore varies some secrets and keeps all that is
 * revealed the same, so no sample has to be left out. With TRACE_LEAN it is the lean signer's.
 */
#ifdef TRACE_LEAN
#include "masked/lean_plan.h"
#endif

#include "chosen_y.h"
#include "masked/commit.h"
#include "masked/rejection.h"

enum {
    KEY_WORDS = (MQT_K + 1) * MQT_N + MQT_SEED_WORDS,
    LOW_WORDS = MQT_K * MQT_N,
#ifdef TRACE_LEAN
    KEPT_V = 1,
#else
    KEPT_V = MQT_K,
#endif
};

/* Serves as seed_a, the message digest, g and c'. */
static const uint8_t public_bytes[64] = "any public bytes will do, the same ones in every trace";

typedef struct {
    mqt_attempt attempt;
#ifdef TRACE_LEAN
    mqt_attempt_spare spare;
#endif
    mqt_masked_key key;
    mqt_public_a a;
    case_y_block y[MQT_BLOCKS];
    bool accepted;
    uint32_t plain[2][MQT_N]; /* for the checks */
} attempt_state;

static uint32_t random_words(const void *state) {
    const attempt_state *s = state;
    return s->attempt.gadgets.masks.handed_out + s->attempt.sampler_words;
}

static mqt_status start(attempt_state *s, const case_dealer *dealer) {
#ifdef TRACE_LEAN
    s->attempt.spare = &s->spare;
#endif
    const mqt_status status = mqt_attempt_start(&s->attempt, dealer->entropy);
    return dealer->status != MQT_OK ? dealer->status : status;
}

/* Small enough that any H of them keep the key's bounds. */
static int32_t key_coefficient(const uint32_t *input, size_t polynomial, size_t j) {
    static const uint32_t bounds[] = {MQT_S / MQT_H, MQT_E / MQT_H};
    return case_within(input[polynomial * MQT_N + j], bounds[polynomial > 0]);
}

static void share_key(attempt_state *s, case_dealer *dealer, const uint32_t *input) {
    for (unsigned polynomial = 0; polynomial <= MQT_K; polynomial++) {
        mqt_key_polynomial plain;
        for (size_t j = 0; j < MQT_N; j++) {
            plain.coefficients[j] = (uint16_t)key_coefficient(input, polynomial, j);
        }
        case_share_halves(dealer, mqt_key_polynomial_shares(&s->key, polynomial), plain.pairs,
                          MQT_N / 2);
    }
    case_share_words(dealer, mqt_key_seed_y_shares(&s->key), input + KEY_WORDS - MQT_SEED_WORDS,
                     MQT_SEED_WORDS);
}

static void draw_y(attempt_state *s) {
    for (size_t block = 0; block < MQT_BLOCKS; block++) {
        case_plant_y(&s->attempt, &s->y[block]);
        mqt_draw_y_block(&s->attempt, block);
    }
}

static void run_checks(void *state) {
    attempt_state *s = state;
    s->accepted = mqt_z_is_in_range(&s->attempt, &s->key);
    for (size_t i = 0; s->accepted && i < MQT_K; i++) {
        s->accepted = mqt_w_is_well_rounded(&s->attempt, &s->key, i);
    }
}

/* Whether the attempt was accepted with z = y + s * c, for the y in plain[0]. */
static bool has_z(attempt_state *s, const uint32_t *input) {
    bool ok = s->accepted;
    for (unsigned j = 0; j < MQT_N; j++) {
        uint32_t z = s->plain[0][j];
        for (size_t term = 0; term < MQT_H; term++) {
            const unsigned from = (j - s->attempt.c.exponents[term]) % (2 * MQT_N);
            z += (uint32_t)(key_coefficient(input, 0, from % MQT_N) * (from < MQT_N ? 1 : -1));
        }
        const mqt_packed_bool planes = mqt_y_planes(&s->attempt, j / MQT_LANES);
        ok &= case_value(planes, MQT_Y_PLANES, j % MQT_LANES) == z + MQT_B + MQT_S + 1;
    }
    return ok;
}

/*
 * ---- The key: from its first refresh to just before z is unmasked ----
 * y = 0 passes for every key, and lets the key decide every carry of z and of w.
 */

static mqt_status prepare_key(void *state, const uint32_t *input, const mqt_entropy *entropy) {
    static const uint32_t zeros[MQT_LANES];
    attempt_state *s = state;
    case_dealer dealer = {entropy, MQT_OK};
    mqt_public_a_expand(&s->a, public_bytes);
    share_key(s, &dealer, input);
    for (size_t block = 0; block < MQT_BLOCKS; block++) {
        case_share_y(&dealer, &s->y[block], zeros);
    }
    return start(s, &dealer);
}

static void run_key(void *state) {
    attempt_state *s = state;
    mqt_sec_refresh(mqt_key_seed_y_shares(&s->key), MQT_SEED_WORDS, &s->attempt.gadgets);
    if (mqt_direct_sampler.start(&mqt_direct_sampler, &s->attempt, &s->key, public_bytes) ==
        MQT_OK) {
        draw_y(s);
        mqt_commit(&s->attempt, &s->a, public_bytes, public_bytes);
        run_checks(s);
    }
}

static bool check_key(void *state, const uint32_t *input) {
    return has_z(state, input);
}

/* ---- y: from its shares to just before each block of [v]_M is unmasked ---- */

static mqt_status prepare_y(void *state, const uint32_t *input, const mqt_entropy *entropy) {
    attempt_state *s = state;
    case_dealer dealer = {entropy, MQT_OK};
    mqt_public_a_expand(&s->a, public_bytes);
    for (size_t block = 0; block < MQT_BLOCKS; block++) {
        case_share_y(&dealer, &s->y[block], input + block * MQT_LANES);
    }
    return start(s, &dealer);
}

static void run_y(void *state) {
    attempt_state *s = state;
    draw_y(s);
    for (size_t i = 0; i < MQT_K; i++) {
        mqt_multiply_y(&s->attempt, &s->a, i);
        for (size_t block = 0; block < MQT_BLOCKS; block++) {
            mqt_round_block(&s->attempt, i, block);
        }
    }
#ifdef TRACE_LEAN
    mqt_recompute_v(&s->attempt, 0);
#endif
}

static bool check_y(void *state, const uint32_t *input) {
    attempt_state *s = state;
    uint32_t *y = s->plain[0];
    uint32_t *v = s->plain[1];
    for (size_t j = 0; j < MQT_N; j++) {
        y[j] = case_mod_q(case_y(input[j]));
    }
    mqt_product_prepare(y);
    bool ok = true;
    for (size_t i = 0; i < KEPT_V; i++) {
        mqt_product(v, y, &s->a.a[i], &s->attempt.product_scratch);
        for (unsigned j = 0; j < MQT_N; j++) {
            const uint32_t centred = v[j] > MQT_Q / 2 ? v[j] - MQT_Q : v[j];
            const mqt_packed_bool low = mqt_low_planes(&s->attempt, i, j / MQT_LANES);
            ok &= case_value(low, MQT_D, j % MQT_LANES) == (centred + MQT_LOW_BIAS) % (1u << MQT_D);
        }
    }
    return ok;
}

/*
 * ---- The checks on z and w: c and [v]_M are fixed ----
 * The input is a key, then a y and a [v]_L that are far enough from the bounds to pass with it.
 */

static int32_t passing_y(const uint32_t *input, size_t j) {
    return case_within(input[KEY_WORDS + j], MQT_B - 2 * MQT_S);
}

static mqt_status prepare_checks(void *state, const uint32_t *input, const mqt_entropy *entropy) {
    attempt_state *s = state;
    case_dealer dealer = {entropy, MQT_OK};
    share_key(s, &dealer, input);
    mqt_challenge_encode(&s->attempt.c, public_bytes);
    const uint32_t *low_input = input + KEY_WORDS + MQT_N;
    for (size_t block = 0; block < MQT_BLOCKS; block++) {
        uint32_t values[MQT_LANES];
        for (size_t c = 0; c < MQT_LANES; c++) {
            values[c] = (uint32_t)(passing_y(input, block * MQT_LANES + c) + MQT_B);
        }
        case_share_planes(&dealer, mqt_y_planes(&s->attempt, block), values, MQT_Y_PLANES);
        for (size_t i = 0; i < MQT_K; i++) {
            for (size_t c = 0; c < MQT_LANES; c++) {
                values[c] =
                    (uint32_t)(case_within(*low_input++, MQT_LOW_BIAS - 2 * MQT_E) + MQT_LOW_BIAS);
            }
            case_share_planes(&dealer, mqt_low_planes(&s->attempt, i, block), values, MQT_D);
        }
    }
    return start(s, &dealer);
}

static bool check_checks(void *state, const uint32_t *input) {
    attempt_state *s = state;
    for (size_t j = 0; j < MQT_N; j++) {
        s->plain[0][j] = (uint32_t)passing_y(input, j);
    }
    return has_z(s, input);
}

#define PART(name, part, input_words)                                                              \
    {                                                                                              \
        name, CASE_ATTEMPT, MQT_N, input_words, sizeof(attempt_state), prepare_##part, run_##part, \
            check_##part, NULL, random_words                                                       \
    }

static const test_case cases[] = {
    PART("AttemptKey", key, KEY_WORDS),
    PART("AttemptY", y, MQT_N),
    PART("AttemptChecks", checks, KEY_WORDS + MQT_N + LOW_WORDS),
};

const case_group attempt_cases = CASE_GROUP(cases);
