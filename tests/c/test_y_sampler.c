/* The y sampler against its definition, until it has skipped a B + 1: too rare for known answers.
 */
#include "shake.h"
#include "support/check.h"
#include "unmasked/draft.h"
#include "unmasked/y_sampler.h"

/* Returns how many words were skipped. */
static size_t check_y(const uint8_t rand[MQT_SEED_BYTES], unsigned nonce) {
    static int32_t y[MQT_N];
    static uint8_t bytes[3 * MQT_N];
    mqt_sample_y(y, rand, nonce, NULL);
    size_t found = 0;
    size_t skipped = 0;
    for (unsigned refill = 0; found < MQT_N; refill++) {
        size_t length = refill == 0 ? sizeof bytes : MQT_XOF_RATE;
        mqt_shake shake;
        mqt_cshake_init(&shake, MQT_XOF_RATE, (uint16_t)(256 * nonce + refill));
        mqt_shake_absorb(&shake, rand, MQT_SEED_BYTES);
        mqt_shake_squeeze(bytes, length, &shake);
        for (size_t i = 0; i + 3 <= length && found < MQT_N; i += 3) {
            int32_t word = bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16;
            int32_t value = word % (2 * MQT_B + 2) - MQT_B;
            if (value == MQT_B + 1) {
                skipped++;
            } else {
                CHECK(y[found++] == value);
            }
        }
    }
    return skipped;
}

int main(void) {
    test_seed(3);
    uint8_t rand[MQT_SEED_BYTES];
    test_random_bytes(rand, sizeof rand);
    for (unsigned nonce = 1; nonce <= 8; nonce++) { /* the first headers come from a table */
        (void)check_y(rand, nonce);
    }
    do {
        test_random_bytes(rand, sizeof rand);
    } while (check_y(rand, 1 + test_random() % MQT_MAX_ATTEMPTS) == 0);
    return 0;
}
