/*
 * Skips that no real input is known to give: several in a block, in a row, and within and across
 * the extra blocks. This program links its own stand-in for masked cSHAKE, which is full of B + 1.
 */
#include "masked/shake_sampler.h"
#include "support/masked_y.h"

#define ALL_ONES (2 * MQT_B + 1)

static mqt_attempt attempt;
static int32_t y[MQT_N];
static uint32_t one_in;
static uint32_t stream_domain;
static uint32_t stream_position;

/* Near misses, with one zero among the ones, are as common as the skips. */
static uint32_t candidate(uint32_t domain, uint32_t index) {
    uint32_t mixed = (domain << 16 | index) * 0x9e3779b1u;
    mixed = (mixed ^ mixed >> 15) * 0x85ebca6bu;
    const uint32_t kind = (mixed >> 24) % one_in;
    if (kind > 1) {
        return mixed;
    }
    return (mixed | ALL_ONES) ^ kind << mixed % MQT_Y_PLANES;
}

void mqt_masked_cshake_init(mqt_masked_shake *shake, unsigned rate, uint16_t domain) {
    CHECK(shake != NULL && rate == MQT_XOF_RATE);
    stream_domain = domain;
    stream_position = 0;
}

void mqt_masked_shake_absorb(mqt_masked_shake *shake, mqt_packed_bool in, size_t length) {
    CHECK(shake != NULL && in.words != NULL && length == MQT_SEED_BYTES);
}

void mqt_masked_shake_squeeze(mqt_packed_bool out, size_t offset, size_t length,
                              mqt_masked_shake *shake) {
    CHECK(shake != NULL);
    for (size_t i = offset; i < offset + length; i++, stream_position++) {
        uint32_t rest = candidate(stream_domain, stream_position / 3) >> 8 * (stream_position % 3);
        for (size_t u = 0; u < MQT_SHARES; u++) {
            const uint32_t share = u < MQT_ORDER ? test_random() : rest;
            ((uint8_t *)(out.words + u * out.stride))[i] = (uint8_t)share;
            rest ^= share;
        }
    }
}

void mqt_masked_shake_init(mqt_masked_shake *shake, unsigned rate) {
    mqt_masked_cshake_init(shake, rate, 0);
}

void mqt_masked_shake_absorb_public(mqt_masked_shake *shake, const uint8_t *in, size_t length) {
    CHECK(shake != NULL && in != NULL && length > 0);
}

/* Returns the last domain read. */
static uint32_t sample_plainly(unsigned nonce) {
    size_t found = 0;
    for (uint32_t domain = 256 * nonce;; domain++) {
        const uint32_t count = domain == 256 * nonce ? MQT_N : MQT_XOF_RATE / 3;
        for (uint32_t index = 0; index < count; index++) {
            const int32_t value = (int32_t)(candidate(domain, index) & ALL_ONES) - MQT_B;
            if (value != MQT_B + 1) {
                y[found++] = value;
            }
            if (found == MQT_N) {
                return domain;
            }
        }
    }
}

int main(void) {
    const mqt_entropy entropy = {test_entropy, NULL};
    CHECK(mqt_attempt_start(&attempt, &entropy) == MQT_OK);
    for (one_in = 2; one_in <= 4; one_in++) {
        const unsigned nonce = one_in;
        mqt_shake_sampler.sample(&mqt_shake_sampler, &attempt, nonce);
        CHECK(sample_plainly(nonce) == stream_domain);
        CHECK(stream_domain >= 256 * nonce + 3);
        check_both_forms_of_y(&attempt, y);
    }
    return 0;
}
