/* Entropy chosen by the host: a repeatable stream, and the draws of a known-answer test. */
#include <stdbool.h>
#include <string.h>

#include "firmware/memory.h"
#include "firmware/wire.h"
#include "hal.h"
#include "test_operations.h"

static bool seeded;
static uint32_t stream[STREAM_SEED_BYTES / sizeof(uint32_t)];

/* Doty-Humphrey's sfc32. Not cryptographic, but cheap: it runs inside the measured call. */
static uint32_t stream_word(void) {
    const uint32_t word = stream[0] + stream[1] + stream[3]++;
    stream[0] = stream[1] ^ (stream[1] >> 9);
    stream[1] = stream[2] + (stream[2] << 3);
    stream[2] = (stream[2] << 21 | stream[2] >> 11) + word;
    return word;
}

int seedable_entropy(void *unused, uint8_t *out, size_t length) {
    if (!seeded) {
        return hal_entropy(unused, out, length);
    }
    uint32_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word = i % sizeof word == 0 ? stream_word() : word >> 8;
        out[i] = (uint8_t)word;
    }
    return 0;
}

wire_status seed_entropy(operation_report *report) {
    enum {
        MIXING_ROUNDS = 15
    };
    (void)report;
    for (size_t i = 0; i < sizeof stream / sizeof stream[0]; i++) {
        stream[i] = wire_load32(firmware_memory.buffer + i * sizeof stream[0]);
    }
    for (int round = 0; round < MIXING_ROUNDS; round++) {
        (void)stream_word();
    }
    seeded = true;
    return STATUS_OK;
}

typedef struct {
    uint8_t bytes[MQT_SEED_BYTES];
    size_t used;
} chosen_bytes;

/* Hands out the chosen bytes, then ordinary entropy. */
static int chosen_entropy(void *context, uint8_t *out, size_t length) {
    chosen_bytes *chosen = context;
    const size_t left = sizeof chosen->bytes - chosen->used;
    const size_t taken = length < left ? length : left;
    memcpy(out, chosen->bytes + chosen->used, taken);
    chosen->used += taken;
    return seedable_entropy(NULL, out + taken, length - taken);
}

wire_status keygen_from_seed(operation_report *report) {
    chosen_bytes chosen = {.used = 0};
    memcpy(chosen.bytes, firmware_memory.buffer, sizeof chosen.bytes);
    return keygen_with(&(mqt_entropy){chosen_entropy, &chosen}, report);
}

wire_status sign_from_seed(operation_report *report) {
    chosen_bytes chosen = {.used = 0};
    memcpy(chosen.bytes, firmware_memory.buffer + MQT_DIGEST_BYTES, sizeof chosen.bytes);
    return sign_with(&(mqt_entropy){chosen_entropy, &chosen}, NULL, report);
}
