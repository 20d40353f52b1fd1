/* What known answers cannot show of masked ML-DSA: its shares, its y, and a failing source. */
#include <math.h>
#include <string.h>

#include "mldsa/masked/masked_attempt.h"
#include "support/signer.h"

#define NEVER UINT32_MAX
#define SHARE_WORDS (sizeof(mqt_key_share) / 4)
#define BINS 64

static mqt_attempt *const attempt = (mqt_attempt *)(void *)work.attempt.opaque;
static mqt_mldsa_masked_keygen_workspace keygen_work;

typedef struct {
    uint32_t counts[BINS];
} histogram;

static void count(histogram *seen, int64_t value, int64_t values) {
    CHECK(value >= 0 && value < values);
    seen->counts[value * BINS / values]++;
}

/* Chi-square with 63 degrees of freedom passes 130 once in 700,000 times. */
static void check_uniform(const histogram *seen) {
    double total = 0;
    double statistic = 0;
    for (size_t bin = 0; bin < BINS; bin++) {
        total += seen->counts[bin];
    }
    for (size_t bin = 0; bin < BINS; bin++) {
        statistic += pow(seen->counts[bin] - total / BINS, 2) / (total / BINS);
    }
    CHECK(total >= 8 * BINS && statistic < 130);
}

static const uint32_t *share_words(mqt_key *of, size_t u) {
    return (const uint32_t *)(const void *)&mqt_masked_key_of(of)->shares[u];
}

/* The shares give the expanded key, and each of them is uniform and new in every word. */
static void check_shares(mqt_key *before) {
    const mqt_mldsa_secret_key *secret = (const mqt_mldsa_secret_key *)secret_key;
    mqt_key_share whole = {0};
    for (size_t u = 0; u < MQT_SHARES; u++) {
        histogram seen = {0};
        for (size_t at = 0; at < SHARE_WORDS; at++) {
            CHECK(share_words(&key, u)[at] != share_words(before, u)[at]);
            ((uint32_t *)(void *)&whole)[at] ^= share_words(&key, u)[at];
        }
        for (size_t at = 0; at < sizeof whole; at++) {
            count(&seen, ((const uint8_t *)share_words(&key, u))[at], 256);
        }
        check_uniform(&seen);
    }
    CHECK(memcmp(whole.seed_y, secret->seed_y, sizeof whole.seed_y) == 0);
    CHECK(memcmp(whole.s, secret->s, sizeof whole.s) == 0);
    *before = key;
}

static void test_key_shares(void) {
    static mqt_key before;
    static mqt_keygen_workspace plain_work;
    static uint8_t masked_public_key[MQT_PUBLIC_KEY_BYTES];
    uint8_t seed[MQT_SEED_BYTES];
    test_random_bytes(seed, sizeof seed);
    CHECK(mqt_mldsa_keygen_from_seed(public_key, secret_key, seed, &plain_work, NULL) == MQT_OK);
    for (unsigned round = 0; round < 2; round++) {
        CHECK(mqt_key_import(&key, secret_key, sizeof secret_key, &good_entropy) == MQT_OK);
        check_shares(&before);
        sign_and_verify(&good_entropy);
        check_shares(&before);
        transcript_add(share_words(&key, 0), MQT_SHARES * sizeof(mqt_key_share));
        /* These shares are left out: the Cortex-M4's Keccak masks bit-interleaved lanes. */
        CHECK(mqt_mldsa_key_import_seed(masked_public_key, &key, seed, &good_entropy, &keygen_work,
                                        NULL) == MQT_OK);
        CHECK(memcmp(masked_public_key, public_key, sizeof public_key) == 0);
        check_shares(&before);
    }
    transcript_add(signature, sizeof signature);
}

static void start(const mqt_mldsa_sampler *sampler) {
    const mqt_signing signing = {
        .mu = digest, .rnd = mqt_mldsa_deterministic, .entropy = &good_entropy};
    CHECK(mqt_attempt_start(attempt, &signing, mqt_masked_key_of(&key)) == MQT_OK);
    CHECK(sampler->start(attempt) == MQT_OK);
}

/* Takes polynomial j of y back from its transform, in place. */
static void open_y(mqt_poly y, size_t j) {
    mqt_poly one = {1};
    mqt_ntt_forward(one, mqt_moduli);
    memset(y, 0, sizeof(mqt_poly));
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_poly_multiply(attempt->y[j][u], one, attempt->y[j][u]);
        mqt_poly_add(y, attempt->y[j][u]);
    }
}

/* In its top bits and its low bits, against the attempt before, and share by share. */
static void test_y_is_uniform(const mqt_mldsa_sampler *sampler) {
    static mqt_poly before[MQT_L];
    histogram top = {0};
    histogram low = {0};
    histogram change = {0};
    histogram shares[MQT_SHARES] = {0};
    start(sampler);
    for (size_t round = 0; round < 8; round++) {
        mqt_sample_y(attempt, sampler, round * MQT_L);
        for (size_t j = 0; j < MQT_L; j++) {
            mqt_poly y;
            open_y(y, j);
            for (size_t c = 0; c < MQT_N; c++) {
                const int32_t field = MQT_GAMMA1 - mqt_centre(y[c]);
                count(&top, field, 2 * (int64_t)MQT_GAMMA1);
                count(&low, field % BINS, BINS);
                count(&change, field ^ before[j][c], 2 * (int64_t)MQT_GAMMA1);
                before[j][c] = field;
                for (size_t u = 0; u < MQT_SHARES; u++) {
                    count(&shares[u], attempt->y[j][u][c], MQT_Q);
                }
            }
        }
    }
    check_uniform(&top);
    check_uniform(&low);
    check_uniform(&change);
    for (size_t u = 0; u < MQT_SHARES; u++) {
        check_uniform(&shares[u]);
    }
}

static int32_t first_of_direct_y(uint64_t entropy_seed) {
    mqt_poly y;
    test_seed(entropy_seed);
    start(MQT_MLDSA_DIRECT_SAMPLER);
    mqt_sample_y(attempt, MQT_MLDSA_DIRECT_SAMPLER, 0);
    open_y(y, 0);
    return y[0];
}

/* Neither the source alone nor the key and message alone decide the direct sampler's y. */
static void test_direct_y_is_hedged(void) {
    static mqt_key first_key;
    first_key = key;
    const int32_t first = first_of_direct_y(1);
    key = first_key;
    CHECK(first_of_direct_y(1) == first);
    key = first_key;
    CHECK(first_of_direct_y(2) != first);
    key = first_key;
    digest[0] ^= 1;
    CHECK(first_of_direct_y(1) != first);
}

static uint32_t draws;
static uint32_t bad_draw;

/* The bad draw fails if its number is even, and else repeats the one before. */
static int fill(void *unused, uint8_t *out, size_t length) {
    static uint8_t previous[256];
    test_entropy(unused, out, length);
    if (draws++ != bad_draw) {
        memcpy(previous, out, length);
        return 0;
    }
    memcpy(out, previous, length);
    return bad_draw % 2 == 0;
}

static const mqt_entropy faulty = {fill, NULL};
static struct {
    uint8_t bytes[MQT_SIGNATURE_BYTES];
    mqt_key key;
} out;
static mqt_sign_report report;

static mqt_status sign(void) {
    return mqt_sign_digest(out.bytes, digest, &key, &faulty, &(mqt_sign_options){.report = &report},
                           &work);
}

static mqt_status sign_directly(void) {
    return mqt_sign_digest(out.bytes, digest, &key, &faulty,
                           &(mqt_sign_options){.sampler = MQT_MLDSA_DIRECT_SAMPLER}, &work);
}

static mqt_status generate(void) {
    return mqt_keygen_masked(out.bytes, &out.key, &faulty, &keygen_work);
}

static mqt_status import(void) {
    return mqt_key_import(&out.key, secret_key, sizeof secret_key, &faulty);
}

static mqt_status run(mqt_status (*call)(void), mqt_key *first_key, uint32_t bad) {
    key = *first_key;
    memset(&out, 0, sizeof out);
    test_seed(11);
    draws = 0;
    bad_draw = bad;
    return call();
}

/* Fails the first draws, the last, and some between. Returns how many the call makes. */
static uint32_t fail_its_draws(mqt_status (*call)(void)) {
    static const uint8_t blank[sizeof out];
    static mqt_key first_key;
    first_key = key;
    CHECK(run(call, &first_key, NEVER) == MQT_OK);
    const uint32_t all = draws;
    for (uint32_t bad = 0; bad < all; bad++) {
        if (bad < 8 || bad + 2 >= all || bad % (all / 8 | 1) == 0) {
            CHECK(run(call, &first_key, bad) ==
                  (bad % 2 == 0 ? MQT_ERROR_ENTROPY_FAILED : MQT_ERROR_ENTROPY_STUCK));
            CHECK(draws == bad + 1 && memcmp((const uint8_t *)&out, blank, sizeof out) == 0);
        }
    }
    sign_and_verify(&good_entropy);
    return all;
}

int main(void) {
    test_key_shares();
    transcript_print("signature and shares");
    test_y_is_uniform(&mqt_standard_sampler);
    test_y_is_uniform(MQT_MLDSA_DIRECT_SAMPLER);
    test_direct_y_is_hedged();
    const uint32_t seeds = fail_its_draws(sign);
    CHECK(seeds >= report.attempts && seeds >= report.random_words / (4096 + MQT_MAX_MASKS));
    fail_its_draws(sign_directly);
    fail_its_draws(generate);
    fail_its_draws(import);
    return 0;
}
