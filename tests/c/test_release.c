/* The check before release passes honest signatures, and stops one whose w was rejected. */
#include <string.h>

#include "unmasked/challenge.h"
#include "unmasked/key_header.h"
#include "unmasked/release.h"
#include "unmasked/rounding.h"
#include "unmasked/sparse.h"

/* Last, as parameters in the headers above would shadow its objects. */
#include "support/signer.h"

/* One attempt by a signer that has skipped the checks on w. Returns the failures of z and of w. */
static void careless_attempt(uint8_t *draft, uint32_t failures[2]) {
    static int32_t z[MQT_N];
    static uint32_t y[MQT_N];
    static uint32_t v[MQT_K][MQT_N];
    static uint16_t secret[MQT_N];
    static mqt_product_scratch scratch;
    for (size_t j = 0; j < MQT_N; j++) {
        z[j] = (int32_t)(test_random() % MQT_B) - MQT_B / 2;
        y[j] = (uint32_t)(z[j] + MQT_Q) % MQT_Q;
    }
    mqt_challenge_hash hash;
    mqt_challenge_hash_init(&hash);
    mqt_product_prepare(y);
    for (size_t i = 0; i < MQT_K; i++) {
        mqt_product(v[i], y, &mqt_public_a_of(&work.a)->a[i], &scratch);
        mqt_round_and_hash(&hash, v[i]);
    }
    mqt_challenge c;
    mqt_challenge_hash_final(draft + MQT_SIGNATURE_C_OFFSET, &hash, digest,
                             mqt_key_header_of(&key)->key_hash);
    mqt_challenge_encode(&c, draft + MQT_SIGNATURE_C_OFFSET);
    for (unsigned i = 0; i <= MQT_K; i++) {
        mqt_unpack_secret(secret, secret_key, (size_t)i * MQT_N, MQT_N);
        for (unsigned j = 0; j < MQT_N; j++) {
            _Alignas(4) static uint16_t chunk[MQT_SPARSE_CHUNK];
            if (j % MQT_SPARSE_CHUNK == 0) {
                mqt_sparse_product(chunk, secret, &c, j);
            }
            const int32_t product = (int16_t)chunk[j % MQT_SPARSE_CHUNK];
            failures[i > 0] |=
                i == 0 ? mqt_z_fails(z[j] += product) : mqt_w_fails((int32_t)v[i - 1][j] - product);
        }
    }
    mqt_pack_z(draft, 0, (const uint32_t *)z, MQT_N);
}

static void test_rejected_w_is_not_released(void) {
    static uint8_t draft[MQT_SIGNATURE_BYTES];
    static mqt_verify_workspace verify_work;
    unsigned valid_yet_rejected = 0;
    CHECK(mqt_expand_a(&work.a, &key) == MQT_OK);
    for (unsigned round = 0; round < 30; round++) {
        uint32_t failures[2] = {0};
        careless_attempt(draft, failures);
        CHECK(failures[0] >> 31 == 0);
        const uint32_t rejected = failures[1] >> 31;
        valid_yet_rejected += rejected && mqt_verify_digest(draft, sizeof draft, digest, public_key,
                                                            &verify_work) == MQT_OK;
        memset(signature, 0, sizeof signature);
        CHECK(mqt_release(signature, draft, &(mqt_witness){.digest = digest}, public_key,
                          &work.attempt, NULL) == (rejected ? MQT_ERROR_CHECK_FAILED : MQT_OK));
        CHECK((memcmp(signature, draft, sizeof draft) != 0) == rejected);
    }
    CHECK(valid_yet_rejected > 5);
}

static const uint8_t blank[MQT_SIGNATURE_BYTES];

static int spoil_output(void *spoilt) {
    if (!*(bool *)spoilt && memcmp(signature, blank, sizeof blank) != 0) {
        signature[sizeof signature - 1] ^= 1;
        *(bool *)spoilt = true;
    }
    return 0;
}

/* A fault in a wipe may store into the output, long after the check. */
static void test_a_spoilt_output_is_withdrawn(void) {
    const mqt_sign_options options = {.public_key = public_key};
    bool spoilt = false;
    const mqt_control control = {.yield = spoil_output, .context = &spoilt};
    for (unsigned entry = 0; entry < 3; entry++) {
        memset(signature, 0, sizeof signature);
        spoilt = false;
        CHECK(mqt_expand_a(&work.a, &key) == MQT_OK);
        const mqt_status status =
            entry == 0   ? mqt_sign_digest_with(signature, digest, &key, &good_entropy, &options,
                                                &work, &control)
            : entry == 1 ? mqt_sign_with(signature, digest, 1, &key, &good_entropy, &options, &work,
                                         &control)
                         : mqt_sign_expanded_with(signature, digest, &key, &work.a, &good_entropy,
                                                  &options, &work.attempt, &control);
        CHECK(spoilt && status == MQT_ERROR_CHECK_FAILED);
        CHECK(memcmp(signature, blank, sizeof blank) == 0);
    }
}

int main(void) {
    make_key();
    const mqt_sign_options checked = {.public_key = public_key};
    public_key[0] ^= 0x80;
    public_key[1] ^= 0xff;
    public_key[2] ^= 0x0f;
    CHECK(mqt_sign_digest(signature, digest, &key, &good_entropy, &checked, &work) ==
          MQT_ERROR_CHECK_FAILED);
    CHECK(memcmp(signature, blank, sizeof signature) == 0);

    make_key();
    for (unsigned round = 0; round < 5; round++) {
        CHECK(mqt_sign_digest(signature, digest, &key, &good_entropy, &checked, &work) == MQT_OK);
    }
    test_a_spoilt_output_is_withdrawn();
    test_rejected_w_is_not_released();
    transcript_print("released");
    return 0;
}
