/* The NTT, full and sparse products against schoolbook arithmetic, on random and extreme inputs. */
#include <string.h>

#include "support/check.h"
#include "unmasked/crt.h"
#include "unmasked/product.h"
#include "unmasked/ring.h"
#include "unmasked/rounded_product.h"
#include "unmasked/rounding.h"
#include "unmasked/sparse.h"

#define PATTERNS 6

static uint32_t a[MQT_N];
static uint32_t y[MQT_N];
static uint32_t v[MQT_N];
static mqt_transformed transformed;
static mqt_product_scratch scratch;

static int32_t reduced(int64_t x, int32_t modulus) {
    return (int32_t)((x % modulus + modulus) % modulus);
}

/* Coefficient j of a pattern made of the two extremes, or of values between them. */
static int32_t pattern(unsigned kind, size_t j, int32_t low, int32_t high) {
    switch (kind) {
    case 0:
        return high;
    case 1:
        return low;
    case 2:
        return j == 0 ? low : high;
    case 3:
        return j & 1 ? low : high;
    case 4:
        return test_random() & 1 ? low : high;
    default:
        return (int32_t)(low + (int64_t)(test_random() % ((uint64_t)((int64_t)high - low) + 1)));
    }
}

static void transform_a(void) {
    memcpy(transformed.residues[0], a, sizeof a);
#if MQT_Q_IS_POW2
    mqt_product_transform(&transformed);
#else
    mqt_ntt_forward(transformed.residues[0], mqt_moduli);
    for (size_t j = 0; j < MQT_N; j++) {
        transformed.residues[0][j] = reduced(transformed.residues[0][j], MQT_Q);
    }
#endif
    transcript_add(&transformed, sizeof transformed);
}

static uint32_t schoolbook(size_t j) {
    int64_t sum = 0;
    for (size_t i = 0; i < MQT_N; i++) {
        int64_t term = (int64_t)a[i] * (int32_t)y[(j - i) % MQT_N] % MQT_Q;
        sum += i <= j ? term : -term;
    }
    return (uint32_t)reduced(sum, MQT_Q);
}

/* v must be the product of `prepared` already. */
static void check_product_and_hash(const uint32_t prepared[MQT_N]) {
    static uint32_t centred[2][MQT_N];
    mqt_challenge_hash hashes[2];
    mqt_challenge_hash_init(&hashes[0]);
    mqt_challenge_hash_init(&hashes[1]);
    memcpy(centred[0], v, sizeof v);
    mqt_round_and_hash(&hashes[0], centred[0]);
    mqt_product_and_hash(&hashes[1], centred[1], prepared, &transformed, &scratch, NULL);
    CHECK(memcmp(centred[0], centred[1], sizeof v) == 0);
    CHECK(memcmp(&hashes[0].shake.keccak, &hashes[1].shake.keccak, sizeof(mqt_keccak)) == 0);
}

/* A wrong value anywhere in the transforms spoils most results, so every 61st is compared. */
static void check_product(unsigned a_kind, unsigned y_kind) {
    const int32_t low = MQT_Q_IS_POW2 ? -MQT_Q / 2 : 1 - MQT_Q;
    const int32_t high = MQT_Q_IS_POW2 ? MQT_Q / 2 - 1 : MQT_Q - 1;
    static uint32_t prepared[MQT_N];
    for (size_t j = 0; j < MQT_N; j++) {
        a[j] = (uint32_t)reduced(pattern(a_kind, j, low, high), MQT_Q);
        y[j] = (uint32_t)pattern(y_kind, j, low, high);
        prepared[j] = y[j] + (MQT_Q_IS_POW2 ? test_random() * MQT_Q : 0);
    }
    transform_a();
    mqt_product_prepare(prepared);
    mqt_product(v, prepared, &transformed, &scratch);
    size_t step = a_kind == PATTERNS - 1 && y_kind == PATTERNS - 1 ? 1 : 61;
    for (size_t j = 0; j < MQT_N; j += step) {
        CHECK(v[j] == schoolbook(j));
    }
    CHECK(v[MQT_N - 1] == schoolbook(MQT_N - 1));
    check_product_and_hash(prepared);
    mqt_product(prepared, prepared, &transformed, &scratch);
    CHECK(memcmp(prepared, v, sizeof v) == 0);
    transcript_add(v, sizeof v);
}

/* Sums grow fastest from equal inputs at the bound, which no product would happen to give. */
static void check_inverse_at_its_bound(unsigned kind, const mqt_modulus *modulus) {
    const int32_t prime = modulus->prime;
    const int32_t bound = (int32_t)((int64_t)prime * MQT_BOUND_PRODUCT / MQT_BOUND_PRIME);
    int32_t *x = (int32_t *)v;
    int64_t sum = 0;
    for (size_t j = 0; j < MQT_N; j++) {
        x[j] = pattern(kind, j, -bound, bound);
        sum += x[j];
    }
    mqt_ntt_inverse(x, modulus);
    for (size_t j = 0; j < MQT_N; j++) {
        x[j] = reduced(x[j], prime);
    }
    CHECK(x[0] == reduced(sum, prime));
    transcript_add(v, sizeof v);
}

static void check_multiplying_any_word(unsigned kind, const mqt_modulus *modulus) {
    int32_t *input = (int32_t *)y;
    int32_t *x = (int32_t *)v;
    for (size_t j = 0; j < MQT_N; j++) {
        x[j] = input[j] = pattern(kind, j, INT32_MIN, INT32_MAX);
    }
    for (size_t j = 1; j < MQT_N; j++) {
        CHECK(mqt_wide_product_by_halves(x[j - 1], x[j]) == (int64_t)x[j - 1] * x[j]);
    }
    x[1] = input[1] = 1;
    x[2] = input[2] = -modulus->prime;
    x[3] = input[3] = 0;
    mqt_ntt_scale(x, modulus);
    for (size_t j = 0; j < MQT_N; j++) {
        CHECK(x[j] == reduced((int64_t)input[j] * x[1], modulus->prime));
    }
}

#if MQT_HAS_SCALE_AND_ROUND && !MQT_Q_IS_POW2
/* Results on both sides of `border`, from the smallest, the largest and other representatives. */
static void check_scale_and_round(int32_t border) {
    _Alignas(4) uint8_t rounded[MQT_ROUNDED_PIECE];
    int64_t unscale = MQT_N; /* times 2^-32 */
    for (unsigned i = 0; i < 32; i++) {
        unscale = (unscale + unscale % 2 * MQT_Q) / 2;
    }
    for (size_t j = 0; j < MQT_ROUNDED_PIECE; j++) {
        y[j] = (uint32_t)reduced(border + (int32_t)(j % 5) - 2, MQT_Q);
        const int64_t x = reduced(y[j] * unscale, MQT_Q);
        const int32_t least = (int32_t)((INT32_MIN - x) / MQT_Q);
        const int32_t most = (int32_t)((INT32_MAX - x) / MQT_Q);
        v[j] = (uint32_t)(x + (int64_t)MQT_Q * pattern(j % PATTERNS, j, least, most));
    }
    mqt_scale_and_round(rounded, v, mqt_moduli);
    for (size_t j = 0; j < MQT_ROUNDED_PIECE; j++) {
        CHECK((int32_t)v[j] == mqt_centred(y[j]));
        CHECK(rounded[j] == (uint8_t)mqt_high_part(mqt_centred(y[j])));
    }
    CHECK_ABI(mqt_scale_and_round, rounded, v, mqt_moduli, 0);
}
#endif

static _Alignas(4) uint16_t small[MQT_N];
static _Alignas(4) uint16_t chunk[MQT_SPARSE_CHUNK];

static void check_sparse(const mqt_challenge *c) {
    test_random_bytes(small, sizeof small);
    memset(v, 0, sizeof v);
    for (size_t term = 0; term < MQT_H; term++) {
        for (size_t j = 0; j < MQT_N; j++) {
            size_t exponent = j + c->exponents[term];
            v[exponent % MQT_N] += exponent / MQT_N == 1 ? 0U - small[j] : small[j];
        }
    }
    for (unsigned first = 0; first < MQT_N; first += MQT_SPARSE_CHUNK) {
        mqt_sparse_product(chunk, small, c, first);
        for (size_t j = 0; j < MQT_SPARSE_CHUNK; j++) {
            CHECK(chunk[j] == (uint16_t)v[first + j]);
        }
        transcript_add(chunk, sizeof chunk);
    }
}

/* Every exponent once; then challenges with only even ones, and only odd ones. */
static void check_sparse_products(void) {
    mqt_challenge c;
    for (unsigned start = 0; start < 2 * MQT_N; start += MQT_H) {
        for (unsigned term = 0; term < MQT_H; term++) {
            c.exponents[term] = (uint16_t)((start + term) * 77 % (2 * MQT_N));
        }
        check_sparse(&c);
    }
    for (unsigned parity = 0; parity < 2; parity++) {
        for (unsigned term = 0; term < MQT_H; term++) {
            c.exponents[term] = (uint16_t)(test_random() % MQT_N * 2 + parity);
        }
        check_sparse(&c);
    }
}

#ifdef __arm__
#include "backend.h"
#include "stack_paint.h"

#define PAINTED_WORDS 320

/* The masked signer clears only the stack that the headers own up to. */
#define CHECK_STACK_WITHIN(bytes, call)                                                            \
    do {                                                                                           \
        volatile uint32_t *top;                                                                    \
        PAINT_STACK(top, PAINTED_WORDS);                                                           \
        call;                                                                                      \
        for (int i = (bytes) / 4 + 1; i <= PAINTED_WORDS; i++) {                                   \
            CHECK(top[-i] == PAINT);                                                               \
        }                                                                                          \
    } while (0)

#if MQT_HAS_SPARSE == MQT_BY_M4
/* It must not depend on the polynomial. The top words are the caller's saved registers. */
__attribute__((noinline)) static void copy_what_sparse_leaves(volatile uint32_t *copy,
                                                              const mqt_challenge *c) {
    volatile uint32_t *top;
    PAINT_STACK(top, PAINTED_WORDS);
    mqt_sparse_product(chunk, small, c, 0);
    for (int i = 10; i < PAINTED_WORDS; i++) {
        copy[i] = top[-i];
    }
    CHECK(top[-PAINTED_WORDS] == PAINT);
}
#endif

static void check_calling_convention(void) {
    static const mqt_challenge c = {{1, 2, MQT_N - 1, MQT_N + 6, MQT_N + 7}};
    CHECK_ABI(mqt_ntt_scale, v, mqt_moduli, 0, 0);
    CHECK_ABI(mqt_ntt_forward, v, mqt_moduli, 0, 0);
    CHECK_ABI(mqt_ntt_multiply, v, v, &transformed, mqt_moduli);
    CHECK_ABI(mqt_ntt_inverse, v, mqt_moduli, 0, 0);
    CHECK_ABI(mqt_sparse_product, chunk, small, &c, 0);
#if MQT_Q_IS_POW2
    CHECK_ABI(mqt_crt_split, v, y, a, 0);
    CHECK_ABI(mqt_crt_join, a, v, y, 0);
#endif
    CHECK_STACK_WITHIN(MQT_PRODUCT_STACK_BYTES, mqt_product_prepare(a));
    CHECK_STACK_WITHIN(MQT_PRODUCT_STACK_BYTES, mqt_product(v, a, &transformed, &scratch));
#if MQT_HAS_SPARSE == MQT_BY_M4
    static uint32_t left[2][PAINTED_WORDS];
    for (size_t round = 0; round < 2; round++) {
        test_random_bytes(small, sizeof small);
        copy_what_sparse_leaves(left[0], &c);
        CHECK(round == 0 || memcmp(left[0], left[1], sizeof left[0]) == 0);
        memcpy(left[1], left[0], sizeof left[0]);
    }
#else
    CHECK_STACK_WITHIN(MQT_PRODUCT_STACK_BYTES, mqt_sparse_product(chunk, small, &c, 0));
#endif
}
#endif

int main(void) {
    test_seed(1);
    for (unsigned kind = 0; kind < PATTERNS; kind++) {
        for (unsigned y_kind = 0; y_kind < PATTERNS; y_kind++) {
            check_product(kind, y_kind);
        }
        for (size_t i = 0; i < MQT_NTT_PRIMES; i++) {
            check_inverse_at_its_bound(kind, &mqt_moduli[i]);
            check_multiplying_any_word(kind, &mqt_moduli[i]);
        }
    }
    transcript_print("products");
    check_sparse_products();
    transcript_print("sparse products");
#if MQT_HAS_SCALE_AND_ROUND && !MQT_Q_IS_POW2
    check_scale_and_round(MQT_Q / 2);
    for (int32_t border = 0; border <= MQT_Q / 2; border += 1 << (MQT_D - 1)) {
        check_scale_and_round(border);
        check_scale_and_round(-border);
    }
#endif
#ifdef __arm__
    check_calling_convention();
#endif
    return 0;
}
