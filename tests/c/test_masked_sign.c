/* The masked signer as a whole: its masks, its key, and what it does when entropy fails. */
#include <string.h>

#include "masked/sampler.h"
#include "support/shares.h"
#include "support/signer.h"

typedef enum {
    FAILS,
    GIVES_ZEROS,
    GIVES_A_CONSTANT,
    REPEATS_A_DRAW,
    FAULT_KINDS
} fault_kind;

/* A good source but for one draw. */
typedef struct {
    unsigned draws, bad_draw;
    fault_kind kind;
    uint8_t previous[256];
} faulty_source;

static int faulty_fill(void *context, uint8_t *out, size_t length) {
    faulty_source *source = context;
    CHECK(length <= sizeof source->previous);
    test_random_bytes(out, length);
    if (source->draws++ != source->bad_draw) {
        memcpy(source->previous, out, length);
    } else if (source->kind == REPEATS_A_DRAW) {
        memcpy(out, source->previous, length);
    } else if (source->kind != FAILS) {
        memset(out, source->kind == GIVES_ZEROS ? 0 : 0x5a, length);
    } else {
        return -1;
    }
    return 0;
}

static void check_key_is_whole(void) {
    const mqt_masked_key *masked = mqt_masked_key_of(&key);
    static uint16_t plain[MQT_N];
    for (size_t i = 0; i <= MQT_K; i++) {
        mqt_unpack_secret(plain, secret_key, i * MQT_N, MQT_N);
        for (size_t j = 0; j < MQT_N; j++) {
            unsigned sum = 0;
            for (size_t u = 0; u < MQT_SHARES; u++) {
                sum += masked->shares[u].polynomials[i].coefficients[j];
            }
            CHECK((uint16_t)sum == plain[j]);
        }
    }
    uint32_t seed_y[MQT_SEED_WORDS] = {0};
    for (size_t j = 0; j < (size_t)MQT_SHARES * MQT_SEED_WORDS; j++) {
        seed_y[j % MQT_SEED_WORDS] ^= masked->shares[j / MQT_SEED_WORDS].seed_y[j % MQT_SEED_WORDS];
    }
    CHECK(memcmp(seed_y, secret_key + MQT_SECRET_SEED_Y_OFFSET, sizeof seed_y) == 0);
}

static void check_every_share_word_changed(mqt_key *before) {
    const uint32_t *old = mqt_masked_key_of(before)->shares[0].polynomials[0].pairs;
    const uint8_t *then = (const uint8_t *)old;
    const uint8_t *now = (const uint8_t *)mqt_masked_key_of(&key)->shares;
    for (size_t at = 0; at < MQT_SHARES * sizeof(mqt_key_share); at += 4) {
        CHECK(memcmp(then + at, now + at, 4) != 0);
    }
}

static void test_key_is_refreshed(void) {
    static mqt_key before;
    before = key;
    CHECK(mqt_key_import(&key, secret_key, sizeof secret_key, &good_entropy) == MQT_OK);
    check_every_share_word_changed(&before);
    before = key;
    sign_and_verify(&good_entropy);
    check_every_share_word_changed(&before);
    check_key_is_whole();
    transcript_add(signature, sizeof signature);
    transcript_add(mqt_masked_key_of(&key)->shares, MQT_SHARES * sizeof(mqt_key_share));
}

static mqt_status expected_error(fault_kind kind) {
    return kind == FAILS ? MQT_ERROR_ENTROPY_FAILED : MQT_ERROR_ENTROPY_STUCK;
}

static void fail_signing_at(unsigned draw, fault_kind kind, uint64_t seed) {
    static const uint8_t untouched[MQT_SIGNATURE_BYTES];
    faulty_source source = {.bad_draw = draw, .kind = kind};
    const mqt_entropy entropy = {faulty_fill, &source};
    memset(signature, 0, sizeof signature);
    test_seed(seed);
    CHECK(mqt_sign_digest(signature, digest, &key, &entropy, NULL, &work) == expected_error(kind));
    CHECK(source.draws == draw + 1);
    CHECK(memcmp(signature, untouched, sizeof signature) == 0);
    check_key_is_whole();
}

/* With masks straight from the source, the draws run through every step of an attempt. */
static void test_entropy_failing_while_signing(void) {
    static mqt_key start;
    faulty_source counter;
    uint64_t seed = 0;
    mqt_sign_report report;
    do { /* a signing of one attempt keeps this quick */
        counter = (faulty_source){.bad_draw = UINT32_MAX};
        start = key;
        test_seed(++seed);
        report = sign_and_verify(&(mqt_entropy){faulty_fill, &counter});
    } while (report.attempts > 1);
    CHECK(counter.draws > MQT_SHARES);
    for (unsigned draw = 0; draw < counter.draws; draw++) {
        for (unsigned kind = 0; kind < FAULT_KINDS; kind++) {
            if (draw <= MQT_SHARES || kind == draw % FAULT_KINDS) {
                key = start;
                fail_signing_at(draw, (fault_kind)kind, seed);
            }
        }
    }
    sign_and_verify(&good_entropy);
}

static void test_entropy_failing_at_import(void) {
    static mqt_key before;
    before = key;
    for (unsigned trial = 0; trial < MQT_ORDER * FAULT_KINDS; trial++) {
        faulty_source source = {.bad_draw = trial / FAULT_KINDS, .kind = trial % FAULT_KINDS};
        const mqt_entropy entropy = {faulty_fill, &source};
        CHECK(mqt_key_import(&key, secret_key, sizeof secret_key, &entropy) ==
              expected_error(source.kind));
        CHECK(memcmp(key.opaque, before.opaque, sizeof key.opaque) == 0);
    }
}

/* The first word of each stream, always from the same entropy. */
static void first_stream_words(uint32_t words[MQT_SHARES]) {
    mqt_attempt *attempt = mqt_attempt_of(&work.attempt);
    test_seed(7);
    CHECK(mqt_attempt_start(attempt, &good_entropy) == MQT_OK);
    CHECK(mqt_direct_sampler.start(&mqt_direct_sampler, attempt, mqt_masked_key_of(&key), digest) ==
          MQT_OK);
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_stream_read(&attempt->sampler.streams[u], &words[u], 1);
    }
}

static void test_streams_depend_on_own_share_and_message(void) {
    uint32_t before[MQT_SHARES];
    uint32_t after[MQT_SHARES];
    first_stream_words(before);
    for (size_t changed = 0; changed <= MQT_SHARES; changed++) {
        uint8_t *byte = changed < MQT_SHARES
                            ? (uint8_t *)mqt_masked_key_of(&key)->shares[changed].seed_y + 31
                            : &digest[MQT_DIGEST_BYTES - 1];
        *byte ^= 1;
        first_stream_words(after);
        *byte ^= 1;
        for (size_t u = 0; u < MQT_SHARES; u++) {
            CHECK((after[u] != before[u]) == (u == changed || changed == MQT_SHARES));
        }
    }
}

static void sample_b_plus_one(const mqt_sampler *self, mqt_attempt *attempt, unsigned nonce) {
    mqt_direct_sampler.sample(self, attempt, nonce);
    mqt_bool_set_public(mqt_planes_at(&attempt->x, 0), UINT32_MAX, MQT_Y_PLANES);
    mqt_bool_store(mqt_y_planes(attempt, 0), mqt_planes_at(&attempt->x, 0), MQT_Y_PLANES);
}

static void test_attempts_are_bounded(void) {
    const mqt_sampler hopeless = {mqt_direct_sampler.start, sample_b_plus_one};
    const mqt_sign_options options = {.sampler = &hopeless};
    CHECK(mqt_sign_digest(signature, digest, &key, &good_entropy, &options, &work) ==
          MQT_ERROR_ATTEMPTS);
    check_key_is_whole();
}

int main(void) {
    make_key();
    test_key_is_refreshed();
    transcript_print("signature and shares");
    test_entropy_failing_while_signing();
    test_entropy_failing_at_import();
    test_streams_depend_on_own_share_and_message();
    if (MQT_N == 512) {
        test_attempts_are_bounded();
    }
    mqt_key_wipe(&key);
    CHECK(mqt_sign_digest(signature, digest, &key, &good_entropy, NULL, &work) == MQT_ERROR_NO_KEY);
    return 0;
}
