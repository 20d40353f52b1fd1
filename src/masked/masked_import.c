/* Splits a standard secret key into shares. The key arrives in the clear: nothing here is masked.
 */
#include "fresh.h"
#include "gadgets/stream.h"
#include "key_bounds.h"
#include "masked_key.h"

/* Draws a share from a stream of its own, and takes it out of share 0. */
static void split_off(mqt_key_share *share, mqt_key_share *rest, const uint32_t *stream_key) {
    mqt_stream stream;
    memcpy(stream.key, stream_key, sizeof stream.key);
    mqt_stream_start(&stream);
    for (size_t i = 0; i <= MQT_K; i++) {
        mqt_stream_read(&stream, share->polynomials[i].pairs, MQT_N / 2);
        const uint16_t *drawn = share->polynomials[i].coefficients;
        uint16_t *coefficients = rest->polynomials[i].coefficients;
        for (size_t j = 0; j < MQT_N; j++) {
            coefficients[j] = (uint16_t)(coefficients[j] - drawn[j]);
        }
    }
    mqt_stream_read(&stream, share->seed_y, MQT_SEED_WORDS);
    for (size_t j = 0; j < MQT_SEED_WORDS; j++) {
        rest->seed_y[j] ^= share->seed_y[j];
    }
}

/* Not inlined, so that the caller's wipe covers its frame. */
__attribute__((noinline)) static mqt_status split(mqt_masked_key *key, const uint8_t *secret_key,
                                                  const mqt_entropy *entropy) {
    uint32_t stream_keys[MQT_ORDER][MQT_STREAM_KEY_WORDS];
    mqt_fresh fresh;
    mqt_fresh_start(&fresh, entropy);
    for (size_t u = 0; u < MQT_ORDER; u++) {
        const mqt_status status = mqt_fresh_draw(&fresh, stream_keys[u], MQT_STREAM_KEY_WORDS);
        if (status != MQT_OK) {
            return status;
        }
    }

    mqt_key_share *rest = &key->shares[0];
    for (size_t i = 0; i <= MQT_K; i++) {
        mqt_unpack_secret(rest->polynomials[i].coefficients, secret_key, i * MQT_N, MQT_N);
    }
    memcpy(rest->seed_y, secret_key + MQT_SECRET_SEED_Y_OFFSET, MQT_SEED_BYTES);
    for (size_t u = 0; u < MQT_ORDER; u++) {
        split_off(&key->shares[u + 1], rest, stream_keys[u]);
    }
    mqt_key_header_fill(&key->header, secret_key + MQT_SECRET_SEED_A_OFFSET,
                        secret_key + MQT_SECRET_KEY_HASH_OFFSET);
    return MQT_OK;
}

mqt_status mqt_key_import(mqt_key *key, const uint8_t *secret_key, size_t length,
                          const mqt_entropy *entropy) {
    /* The short conversions and the range checks of an attempt hold only within the bounds. */
    mqt_status status = mqt_check_secret_key(secret_key, length);
    if (status == MQT_OK) {
        status = split(mqt_masked_key_of(key), secret_key, entropy);
    }
    mqt_wipe_stack();
    return status;
}
