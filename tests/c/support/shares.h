/* Sharing and unmasking for tests, in the plainest way. */
#ifndef SUPPORT_SHARES_H
#define SUPPORT_SHARES_H

#include "check.h"
#include "gadgets/shares.h"

static inline int test_mask_source(void *unused, uint32_t *out, size_t count) {
    return test_entropy(unused, (uint8_t *)out, 4 * count);
}

static inline uint32_t low_bits(uint32_t value, unsigned bits) {
    return bits < 32 ? value & ((1u << bits) - 1) : value;
}

/* The planes above `planes` get junk, which a gadget must ignore. */
static inline void share_bool(mqt_bool *out, const uint32_t values[32], unsigned planes) {
    test_random_bytes(out, sizeof *out);
    for (unsigned i = 0; i < planes; i++) {
        uint32_t plane = 0;
        for (unsigned c = 0; c < 32; c++) {
            plane |= (values[c] >> i & 1) << MQT_LANE(c);
        }
        for (unsigned u = 1; u < MQT_SHARES; u++) {
            plane ^= out->share[u][i];
        }
        out->share[0][i] = plane;
    }
}

static inline uint32_t open_packed(mqt_packed_bool x, unsigned c, unsigned planes) {
    uint32_t value = 0;
    for (size_t u = 0; u < MQT_SHARES; u++) {
        for (unsigned i = 0; i < planes; i++) {
            value ^= (x.words[u * x.stride + i] >> MQT_LANE(c) & 1) << i;
        }
    }
    return value;
}

static inline uint32_t open_bool(mqt_bool *x, unsigned c, unsigned planes) {
    return open_packed((mqt_packed_bool){mqt_planes_at(x, 0).first, MQT_MAX_PLANES}, c, planes);
}

/* Shares are often 0 or q - 1, where conversions go wrong. */
static inline void share_arith(mqt_arith out, size_t c, uint32_t value, uint32_t q) {
    for (size_t u = 1; u < MQT_SHARES; u++) {
        const uint32_t kinds[4] = {0, q - 1, test_random() % q, q / 2};
        const uint32_t share = kinds[test_random() % 2 ? 2 : test_random() % 4];
        out.words[u * out.stride + c] = share;
        value = (value + q - share) % q;
    }
    out.words[c] = value;
}

static inline uint32_t open_arith(mqt_arith x, size_t c, uint32_t q) {
    uint32_t value = 0;
    for (size_t u = 0; u < MQT_SHARES; u++) {
        value = (value + x.words[u * x.stride + c] % q) % q;
    }
    return value;
}

#endif
