#include "reveal.h"

#include "commit.h"
#include "gadgets/sharewise.h"
#include "gadgets/transpose.h"

static void unmask(uint32_t *out, mqt_planes x, unsigned planes, mqt_attempt *attempt) {
    mqt_sec_unmask(out, x, planes, &attempt->gadgets);
    mqt_declassify(out, planes * sizeof *out);
}

#if MQT_Q_IS_POW2
/*
 * Plane D says that [v]_M is 1 or -1. In those lanes, and only there, plane D - 1 says which.
 * In the others it is a bit of [v]_L, and must stay masked.
 */
void mqt_reveal_rounded(uint32_t bytes[MQT_LANES / 4], mqt_clipped_lanes *clipped,
                        mqt_attempt *attempt) {
    uint32_t nonzero;
    uint32_t negative;
    unmask(&nonzero, mqt_planes_at(&attempt->x, MQT_D), 1, attempt);
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_share_keep_lanes(attempt->y.share[u], &attempt->x.share[u][MQT_D - 1], nonzero);
    }
    unmask(&negative, mqt_planes_at(&attempt->y, 0), 1, attempt);
    *clipped = (mqt_clipped_lanes){.high = nonzero ^ negative, .low = negative};
    for (size_t group = 0; group < MQT_LANES / 4; group++) {
        bytes[group] = (nonzero >> group & 0x01010101u) | (negative >> group & 0x01010101u) * 0xff;
    }
}
#else
#define LARGEST (2 * MQT_ROUNDED_MAX)
#define HIGH_PLANES MQT_BIT_LENGTH(LARGEST)
_Static_assert(LARGEST < 128, "the subtraction below needs a spare bit in each byte");

void mqt_reveal_rounded(uint32_t bytes[MQT_LANES / 4], mqt_clipped_lanes *clipped,
                        mqt_attempt *attempt) {
    uint32_t *planes = bytes;
    unmask(planes, mqt_planes_at(&attempt->x, MQT_D), HIGH_PLANES, attempt);
    uint32_t largest = UINT32_MAX;
    uint32_t nonzero = 0;
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < 8; i++) {
        if (i < HIGH_PLANES) {
            largest &= LARGEST >> i & 1 ? planes[i] : ~planes[i];
            nonzero |= planes[i];
        } else {
            planes[i] = 0;
        }
    }
    *clipped = (mqt_clipped_lanes){.high = largest, .low = ~nonzero};
    mqt_transpose_octets(planes, 1);
    for (size_t group = 0; group < MQT_LANES / 4; group++) {
        bytes[group] = (bytes[group] + (128 - MQT_ROUNDED_MAX) * 0x01010101u) ^ 0x80808080u;
    }
}
#endif

/* Not inlined into the lean signer: the fault campaign steers by its calls. */
__attribute__((noinline)) bool mqt_reveal_all_in_range(mqt_attempt *attempt) {
    uint32_t lanes;
    mqt_sec_all_lanes(mqt_planes_at(&attempt->verdict, 0), &attempt->gadgets);
    unmask(&lanes, mqt_planes_at(&attempt->verdict, 0), 1, attempt);
    return lanes == UINT32_MAX;
}

void mqt_reveal_z(uint32_t z[MQT_LANES], mqt_attempt *attempt, size_t block) {
    uint32_t planes[MQT_MAX_PLANES] = {0};
    mqt_bool_load(mqt_planes_at(&attempt->x, 0), mqt_y_planes(attempt, block), MQT_Y_PLANES);
    unmask(planes, mqt_planes_at(&attempt->x, 0), MQT_Y_PLANES, attempt);
    mqt_planes_to_words(z, planes, MQT_OCTETS(MQT_Y_PLANES));
    mqt_share_add(z, 0u - (MQT_B + MQT_S + 1));
}
