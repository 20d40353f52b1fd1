#include "entropy.h"

#include "bytes.h"
#include "wipe.h"

#define LONGEST_PERIOD (MQT_ENTROPY_MIN_BYTES / 2)

/* 1 if the first 16 of 32 bytes come again within 16. Every shorter period divides a tested one. */
static uint32_t is_periodic(const uint8_t *bytes) {
    uint32_t periodic = 0;
    for (size_t period = LONGEST_PERIOD / 2 + 1; period <= LONGEST_PERIOD; period++) {
        uint32_t difference = 0;
        for (size_t i = 0; i < LONGEST_PERIOD; i += 4) {
            difference |= mqt_load32(bytes + i) ^ mqt_load32(bytes + i + period);
        }
        periodic |= mqt_value_barrier(~difference & (difference - 1)) >> 31;
    }
    return periodic;
}

static mqt_status fill(uint8_t *out, size_t length, const mqt_entropy *entropy) {
    if (entropy == NULL || entropy->fill == NULL ||
        entropy->fill(entropy->context, out, length) != 0) {
        return MQT_ERROR_ENTROPY_FAILED;
    }
    uint32_t stuck = is_periodic(out);
    if (length > MQT_ENTROPY_MIN_BYTES) {
        stuck |= is_periodic(out + length - MQT_ENTROPY_MIN_BYTES);
    }
    mqt_declassify(&stuck, sizeof stuck); /* 0 for every draw that is ever used */
    return stuck ? MQT_ERROR_ENTROPY_STUCK : MQT_OK;
}

mqt_status mqt_entropy_draw(uint8_t *out, size_t length, const mqt_entropy *entropy) {
    mqt_wipe(out, length); /* so that a source which writes nothing counts as stuck */
    mqt_status status = fill(out, length, entropy);
    if (status != MQT_OK) {
        mqt_wipe(out, length);
    }
    return status;
}
