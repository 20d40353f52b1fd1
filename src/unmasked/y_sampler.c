#include "unmasked/y_sampler.h"

#include <stdbool.h>
#include <stddef.h>

#include "bytes.h"
#include "keccak_tables.h"
#include "shake.h"
#include "wipe.h"

#define WORD_BYTES 3
#define WORDS_A_PIECE 56 /* a block of SHAKE128 */
#define PIECES_A_PAUSE 2
#define WORDS_A_REFILL (MQT_XOF_RATE / WORD_BYTES)
#define WORD_BITS (MQT_B_BITS + 1)
#define WORD_MASK ((1U << WORD_BITS) - 1)

void mqt_derive_y_seed(uint8_t rand[MQT_SEED_BYTES], const uint8_t seed_y[MQT_SEED_BYTES],
                       const uint8_t r[MQT_SEED_BYTES], const uint8_t digest[MQT_DIGEST_BYTES]) {
    mqt_shake shake;
    mqt_shake_init(&shake, MQT_XOF_RATE);
    mqt_shake_absorb(&shake, seed_y, MQT_SEED_BYTES);
    mqt_shake_absorb(&shake, r, MQT_SEED_BYTES);
    mqt_shake_absorb(&shake, digest, MQT_DIGEST_BYTES);
    mqt_shake_squeeze(rand, MQT_SEED_BYTES, &shake);
}

static void start_domain(mqt_shake *shake, const uint8_t *rand, unsigned domain) {
    /* Every signing starts with the same domains, so their headers are absorbed in advance. */
    static const mqt_keccak headers[] = {{MQT_CSHAKE128_DOMAIN_256},
                                         {MQT_CSHAKE128_DOMAIN_512},
                                         {MQT_CSHAKE128_DOMAIN_768},
                                         {MQT_CSHAKE128_DOMAIN_1024}};
    const size_t index = domain / 256 - 1;
    if (MQT_XOF_RATE == MQT_SHAKE128_RATE && domain % 256 == 0 &&
        index < sizeof headers / sizeof *headers) {
        mqt_cshake128_resume(shake, &headers[index]);
    } else {
        mqt_cshake_init(shake, MQT_XOF_RATE, (uint16_t)domain);
    }
    mqt_shake_absorb(shake, rand, MQT_SEED_BYTES);
}

/* The usual case, four words at a time. Returns false if one should have been skipped. */
static bool keep_all(int32_t *y, size_t count, const uint8_t *bytes) {
    uint32_t carries = 0;
    for (const int32_t *end = y + count; y != end; y += 4, bytes += 4 * WORD_BYTES) {
        const uint32_t a = mqt_load32(bytes);
        const uint32_t b = mqt_load32(bytes + 4);
        const uint32_t c = mqt_load32(bytes + 8);
        const uint32_t words[4] = {a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8};
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            const uint32_t above = mqt_value_barrier((words[j] & WORD_MASK) + 1);
            carries |= above;
            y[j] = (int32_t)above - (MQT_B + 1);
        }
    }
    uint32_t any_skipped = mqt_value_barrier(carries) >> WORD_BITS;
    mqt_declassify(&any_skipped, sizeof any_skipped); /* read_words would reveal which */
    return any_skipped == 0;
}

/* Reads `count` words, at most a piece, and returns how many coefficients they gave. */
static size_t read_words(int32_t *y, size_t count, mqt_shake *shake) {
    uint8_t bytes[WORD_BYTES * WORDS_A_PIECE + 1]; /* the last word is loaded with a fourth byte */
    mqt_shake_squeeze(bytes, WORD_BYTES * count, shake);
    if (count % 4 == 0 && keep_all(y, count, bytes)) {
        return count;
    }
    bytes[WORD_BYTES * count] = 0;
    int32_t *next = y;
    for (size_t j = 0; j < count; j++) {
        uint32_t word = mqt_load32(bytes + WORD_BYTES * j) & WORD_MASK;
        uint32_t kept = (word - (2 * MQT_B + 1)) >> 31;
        mqt_declassify(&kept, sizeof kept); /* a skipped B + 1 says nothing of the values kept */
        *next = (int32_t)word - MQT_B;
        next += kept;
    }
    return (size_t)(next - y);
}

void mqt_sample_y(int32_t y[MQT_N], const uint8_t rand[MQT_SEED_BYTES], unsigned nonce,
                  mqt_pauses *pauses) {
    mqt_shake shake;
    unsigned domain = 256 * nonce;
    size_t unread = MQT_N;
    start_domain(&shake, rand, domain);
    for (size_t found = 0, piece = 1; found < MQT_N; piece++) {
        if (unread == 0) {
            start_domain(&shake, rand, ++domain);
            unread = WORDS_A_REFILL;
        }
        size_t count = unread < WORDS_A_PIECE ? unread : WORDS_A_PIECE;
        count = count < MQT_N - found ? count : MQT_N - found;
        unread -= count;
        found += read_words(y + found, count, &shake);
        if (piece % PIECES_A_PAUSE == 0) {
            mqt_pause(pauses);
        }
    }
}
