/* What ML-DSA's functions refuse, and the check before release. */
#include <string.h>

#include "mldsa/unmasked/drafting.h"
#include "mldsa/unmasked/verifier.h"
#include "support/signer.h"

static mqt_verify_workspace verify_work;
static const uint8_t blank[MQT_SIGNATURE_BYTES];
static const uint8_t message[] = "a message";

static mqt_status sign(size_t context_length, mqt_sign_options options) {
    memset(signature, 0, sizeof signature);
    const mqt_status status =
        mqt_mldsa_sign(signature, message, sizeof message, blank, context_length, &key,
                       &good_entropy, &options, &work, NULL);
    CHECK((memcmp(signature, blank, sizeof signature) != 0) == (status == MQT_OK));
    return status;
}

static mqt_status verify(size_t length, size_t context_length) {
    return mqt_mldsa_verify(signature, length, message, sizeof message, blank, context_length,
                            public_key, &verify_work);
}

static void test_contexts_and_lengths(void) {
    CHECK(sign(256, (mqt_sign_options){0}) == MQT_ERROR_CONTEXT_LENGTH);
    CHECK(sign(255, (mqt_sign_options){.public_key = public_key}) == MQT_OK);
    CHECK(verify(sizeof signature, 255) == MQT_OK);
    CHECK(verify(sizeof signature, 254) == MQT_ERROR_INVALID_SIGNATURE);
    CHECK(verify(sizeof signature, 256) == MQT_ERROR_CONTEXT_LENGTH);
    CHECK(verify(sizeof signature - 1, 255) == MQT_ERROR_INVALID_SIGNATURE);
    CHECK(verify(sizeof signature + 1, 255) == MQT_ERROR_INVALID_SIGNATURE);
}

static bool signs_alike_twice(mqt_sign_options options) {
    static uint8_t first[MQT_SIGNATURE_BYTES];
    CHECK(sign(0, options) == MQT_OK && verify(sizeof signature, 0) == MQT_OK);
    memcpy(first, signature, sizeof first);
    CHECK(sign(0, options) == MQT_OK);
    return memcmp(first, signature, sizeof first) == 0;
}

static void test_options(void) {
    CHECK(!signs_alike_twice((mqt_sign_options){0}));
    CHECK(!signs_alike_twice((mqt_sign_options){.sampler = MQT_MLDSA_DIRECT_SAMPLER}));
    CHECK(signs_alike_twice((mqt_sign_options){.rnd = mqt_mldsa_deterministic}));
#if MQT_ORDER > 0
    CHECK(sign(0, (mqt_sign_options){.sampler = MQT_MLDSA_DIRECT_SAMPLER, .rnd = blank}) ==
          MQT_ERROR_OPTIONS);
#endif
}

typedef struct {
    uint8_t expected[MQT_SIGNATURE_BYTES];
    unsigned pauses, spoil_at; /* counting those at which the draft is whole, and not yet copied */
} draft_watch;

static int watch_draft(void *context) {
    draft_watch *watch = context;
    uint8_t *draft = (uint8_t *)&((mqt_draft *)(void *)work.attempt.opaque)->signature;
    if (memcmp(draft, watch->expected, sizeof signature) == 0 &&
        memcmp(signature, blank, sizeof signature) == 0 && ++watch->pauses == watch->spoil_at) {
        draft[sizeof signature / 2] ^= 1;
    }
    return 0;
}

static void test_a_draft_spoilt_after_its_check_is_not_released(void) {
    static draft_watch watch;
    const mqt_sign_options options = {.rnd = mqt_mldsa_deterministic, .public_key = public_key};
    const mqt_control control = {.yield = watch_draft, .context = &watch};
    CHECK(sign(0, options) == MQT_OK);
    memcpy(watch.expected, signature, sizeof signature);
    for (unsigned spoilt = 0; spoilt < 2; spoilt++) {
        memset(signature, 0, sizeof signature);
        CHECK(mqt_mldsa_sign(signature, message, sizeof message, NULL, 0, &key, &good_entropy,
                             &options, &work,
                             &control) == (spoilt ? MQT_ERROR_CHECK_FAILED : MQT_OK));
        watch.spoil_at = watch.pauses;
        watch.pauses = 0;
    }
    CHECK(memcmp(signature, blank, sizeof signature) == 0);
}

static void test_prehash_lengths(void) {
    static const size_t lengths[] = {0, 32, 48, 64, 28, 28, 32, 28, 32, 48, 64, 32, 64, 0};
    for (int function = 0; function <= MQT_MLDSA_SHAKE256 + 1; function++) {
        for (size_t length = 0; length <= 65; length++) {
            const mqt_status status =
                mqt_mldsa_digest_prehashed(digest, blank, NULL, 0, function, blank, length);
            CHECK((status == MQT_OK) == (length > 0 && length == lengths[function]));
        }
    }
}

/* The first and the last field of s1 and s2 at 2 eta, and one above. */
static void test_key_bounds(void) {
    static mqt_mldsa_secret_key altered;
    static mqt_key other;
    const unsigned most = 2 * MQT_MLDSA_ETA;
    for (unsigned field = most; field <= most + 1; field++) {
        for (int is_last = 0; is_last <= 1; is_last++) {
            memcpy(&altered, secret_key, sizeof altered);
            uint8_t *byte = (uint8_t *)altered.s + (is_last ? sizeof altered.s - 1 : 0);
            *byte = (uint8_t)(field << (is_last ? 8 - MQT_MLDSA_S_BITS : 0));
            CHECK(mqt_key_import(&other, (const uint8_t *)&altered, sizeof altered,
                                 &good_entropy) == (field > most ? MQT_ERROR_KEY_BOUNDS : MQT_OK));
        }
    }
    CHECK(mqt_key_import(&key, secret_key, sizeof secret_key - 1, &good_entropy) ==
          MQT_ERROR_LENGTH);
}

/* An attempt by a signer that has skipped the check on r0. False if the hints reject it. */
static bool careless_attempt(mqt_draft *draft, bool *r0_passes) {
    const mqt_mldsa_secret_key *secret = (const mqt_mldsa_secret_key *)secret_key;
    static mqt_poly y[MQT_L];
    static mqt_poly w[MQT_K];
    mqt_poly spare;
    memset(w, 0, sizeof w);
    for (size_t j = 0; j < MQT_L; j++) {
        for (size_t c = 0; c < MQT_N; c++) {
            y[j][c] = (int32_t)(test_random() % MQT_GAMMA1) - MQT_GAMMA1 / 2;
        }
        mqt_ntt_forward(y[j], mqt_moduli);
    }
    for (size_t i = 0; i < MQT_K; i++) {
        for (size_t j = 0; j < MQT_L; j++) {
            mqt_sample_a(spare, secret->rho, i, j);
            mqt_poly_add_product(w[i], spare, y[j]);
        }
        mqt_poly_from_product(w[i]);
        mqt_poly_high_bits(draft->w1[i], w[i]);
    }
    mqt_draft_challenge(draft, digest, NULL);
    *r0_passes = true;
    for (size_t index = 0; index < MQT_L + MQT_K; index++) {
        mqt_unpack_s(spare, secret->s[index]);
        mqt_ntt_forward(spare, mqt_moduli);
        if (index < MQT_L) {
            mqt_poly_respond(y[index], draft->c, spare);
            mqt_poly_from_product(y[index]);
            CHECK(mqt_poly_reveal_is_short(y[index], MQT_Z_BOUND));
            mqt_pack_z(draft->signature.z[index], y[index]);
            continue;
        }
        const size_t i = index - MQT_L;
        mqt_poly_multiply(spare, draft->c, spare);
        mqt_poly_subtract(w[i], spare);
        mqt_poly_subtract_high(w[i], draft->w1[i]);
        *r0_passes &= mqt_poly_reveal_is_short(w[i], MQT_R0_BOUND);
        if (!mqt_draft_hints(draft, i, w[i], mqt_key_header_of(&key), spare)) {
            return false;
        }
    }
    return true;
}

/* Such signatures verify, and tell of s2. */
static void test_rejected_r0_is_not_released(void) {
    static mqt_draft draft;
    unsigned valid[2] = {0};
    while (valid[false] < 3 || valid[true] < 3) {
        bool r0_passes = false;
        if (careless_attempt(&draft, &r0_passes)) {
            valid[r0_passes] +=
                mqt_verify_digest((const uint8_t *)&draft.signature, MQT_SIGNATURE_BYTES, digest,
                                  public_key, &verify_work) == MQT_OK;
            CHECK((mqt_verify_as_signer(&draft.signature, digest, public_key,
                                        mqt_key_header_of(&key)->known.t0, &verify_work,
                                        NULL) == MQT_OK) == r0_passes);
        }
    }
}

int main(void) {
    CHECK(sign(0, (mqt_sign_options){0}) == MQT_ERROR_NO_KEY);
    make_key();
    test_options();
    test_contexts_and_lengths();
    test_prehash_lengths();
    test_key_bounds();
    test_rejected_r0_is_not_released();
    test_a_draft_spoilt_after_its_check_is_not_released();
    public_key[0] ^= 1;
    CHECK(sign(0, (mqt_sign_options){.public_key = public_key}) == MQT_ERROR_CHECK_FAILED);
    mqt_key_wipe(&key);
    CHECK(sign(0, (mqt_sign_options){0}) == MQT_ERROR_NO_KEY);
    return 0;
}
