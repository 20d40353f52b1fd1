/* Order 0: the key in the clear, and the scheme's own signer in constant time. */
#include <stdbool.h>
#include <string.h>

#include "backend.h"
#include "entropy.h"
#include "long_steps.h"
#include "mqtesla.h"
#include "unmasked/challenge.h"
#include "unmasked/draft.h"
#include "unmasked/key_bounds.h"
#include "unmasked/pack.h"
#include "unmasked/plain_key.h"
#include "unmasked/product.h"
#include "unmasked/rounded_product.h"
#include "unmasked/rounding.h"
#include "unmasked/sparse.h"
#include "unmasked/y_sampler.h"
#include "wipe.h"

#if MQT_ORDER == 0

_Static_assert(sizeof(mqt_plain_key) <= sizeof(mqt_key), "MQT_UNMASKED_KEY_BYTES");

mqt_status mqt_key_import_with(mqt_key *key, const uint8_t *secret_key, size_t length,
                               const mqt_entropy *entropy, const mqt_control *control) {
    (void)entropy;
    mqt_pauses storage;
    mqt_pauses *pauses = mqt_pauses_start(&storage, control);
    mqt_status status = mqt_check_secret_key(secret_key, length, pauses);
    if (status == MQT_OK) {
        status = mqt_pause_before_writing(pauses);
    }
    if (status == MQT_OK) {
        mqt_plain_key *plain = (mqt_plain_key *)(void *)key->opaque;
        for (size_t i = 0; i <= MQT_K; i++) {
            mqt_unpack_secret(plain->polynomials[i], secret_key, i * MQT_N, MQT_N);
            mqt_pause(pauses);
        }
        memcpy(plain->seed_y, secret_key + MQT_SECRET_SEED_Y_OFFSET, MQT_SEED_BYTES);
        mqt_key_header_fill(&plain->header, secret_key + MQT_SECRET_SEED_A_OFFSET,
                            secret_key + MQT_SECRET_KEY_HASH_OFFSET);
    }
    mqt_wipe_stack();
    return status;
}

#if !MQT_HAS_DRAFT
typedef struct {
    int32_t z[MQT_N]; /* y, until s * c is added */
    uint32_t v[MQT_K][MQT_N];
    mqt_product_scratch scratch;
    uint16_t chunk[MQT_SPARSE_CHUNK];
    uint8_t c_prime[MQT_CHALLENGE_BYTES];
} attempt;

_Static_assert(sizeof(attempt) <= sizeof(mqt_attempt_workspace), "MQT_UNMASKED_ATTEMPT_BYTES");

/* A prime Q transforms y in place: the last v holds that copy until its own turn. */
static const uint32_t *prepare_y(attempt *state, mqt_pauses *pauses) {
    uint32_t *prepared = MQT_Q_IS_POW2 ? (uint32_t *)state->z : state->v[MQT_K - 1];
    if (!MQT_Q_IS_POW2) {
        mqt_copy_pausing(prepared, state->z, sizeof state->z, pauses);
    }
    mqt_product_prepare(prepared);
    mqt_pause(pauses);
    return prepared;
}

/* From y to the centred v_i and c'. */
static void commit(attempt *state, const mqt_signing *signing, const uint8_t *key_hash) {
    mqt_pauses *pauses = signing->pauses;
    const uint32_t *prepared = prepare_y(state, pauses);
    mqt_challenge_hash hash;
    mqt_challenge_hash_init(&hash);
    for (size_t i = 0; i < MQT_K && mqt_pause_status(pauses) == MQT_OK; i++) {
        mqt_product_and_hash(&hash, state->v[i], prepared, &signing->a->a[i], &state->scratch,
                             pauses);
    }
    mqt_challenge_hash_final(state->c_prime, &hash, signing->digest, key_hash);
    /* A hash of rounded products: of no use without the z of the same attempt. */
    mqt_declassify(state->c_prime, sizeof state->c_prime);
}

static bool chunk_failed(uint32_t failures, mqt_pauses *pauses) {
    mqt_pause(pauses);
    uint32_t failed = mqt_value_barrier(failures) >> 31;
    mqt_declassify(&failed, sizeof failed); /* its probability does not depend on the key */
    return failed != 0 || mqt_pause_status(pauses) != MQT_OK;
}

/* Adds s * c to y, for as long as the sums are in range. */
static bool z_passes(attempt *state, const uint16_t s[MQT_N], const mqt_challenge *c,
                     mqt_pauses *pauses) {
    for (unsigned first = 0; first < MQT_N; first += MQT_SPARSE_CHUNK) {
        mqt_sparse_product(state->chunk, s, c, first);
        int32_t *z = state->z + first;
        uint32_t failures = 0;
#pragma GCC unroll 8
        for (size_t j = 0; j < MQT_SPARSE_CHUNK; j++) {
            z[j] += (int16_t)state->chunk[j];
            failures |= mqt_z_fails(z[j]);
        }
        if (chunk_failed(failures, pauses)) {
            return false;
        }
    }
    return true;
}

static bool w_passes(attempt *state, size_t i, const uint16_t e[MQT_N], const mqt_challenge *c,
                     mqt_pauses *pauses) {
    for (unsigned first = 0; first < MQT_N; first += MQT_SPARSE_CHUNK) {
        mqt_sparse_product(state->chunk, e, c, first);
        const uint32_t *v = state->v[i] + first;
        uint32_t failures = 0;
#pragma GCC unroll 8
        for (size_t j = 0; j < MQT_SPARSE_CHUNK; j++) {
            failures |= mqt_w_fails((int32_t)v[j] - (int16_t)state->chunk[j]);
        }
        if (chunk_failed(failures, pauses)) {
            return false;
        }
    }
    return true;
}

static bool is_accepted(attempt *state, const mqt_plain_key *key, mqt_pauses *pauses) {
    mqt_challenge c;
    mqt_challenge_encode(&c, state->c_prime);
    bool accepted = z_passes(state, key->polynomials[0], &c, pauses);
    for (size_t i = 0; accepted && i < MQT_K; i++) {
        accepted = w_passes(state, i, key->polynomials[i + 1], &c, pauses);
    }
    return accepted;
}

mqt_status mqt_draft_signature(mqt_draft *draft, const mqt_signing *signing, mqt_key *key,
                               mqt_attempt_workspace *work) {
    const uint8_t *digest = signing->digest;
    const mqt_plain_key *plain = (const void *)key->opaque;
    attempt *state = (attempt *)(void *)work->opaque;
    uint8_t r[MQT_SEED_BYTES];
    uint8_t rand[MQT_SEED_BYTES];
    mqt_status status = mqt_entropy_draw(r, sizeof r, signing->entropy);
    if (status != MQT_OK) {
        return status;
    }
    mqt_derive_y_seed(rand, plain->seed_y, r, digest);
    for (unsigned nonce = 1; nonce <= signing->max_attempts; nonce++) {
        mqt_sample_y(state->z, rand, nonce, signing->pauses);
        commit(state, signing, plain->header.key_hash);
        if (is_accepted(state, plain, signing->pauses)) {
            mqt_declassify(state->z, sizeof state->z); /* every check has passed: the signature */
            uint8_t *signature = (uint8_t *)state->v;
            mqt_pack_z(signature, 0, (const uint32_t *)state->z, MQT_N);
            memcpy(signature + MQT_SIGNATURE_C_OFFSET, state->c_prime, MQT_CHALLENGE_BYTES);
            *draft = (mqt_draft){signature, {.attempts = nonce, .random_words = sizeof r / 4}};
            return MQT_OK;
        }
        if (mqt_pause_status(signing->pauses) != MQT_OK) {
            return MQT_ERROR_CANCELLED;
        }
    }
    return MQT_ERROR_ATTEMPTS;
}
#endif

#endif
