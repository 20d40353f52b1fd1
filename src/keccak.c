#include "keccak.h"

#include <string.h>

#include "backend.h"

#define LANE_BYTES 8

static const uint64_t round_constants[MQT_KECCAK_ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
static const uint8_t rho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

static uint64_t rotate_left(uint64_t lane, unsigned bits) {
    return lane << bits | lane >> (-bits & 63);
}

void mqt_keccak_permute(mqt_keccak *state) {
    uint64_t *a = state->lanes;
    for (unsigned round = 0; round < MQT_KECCAK_ROUNDS; round++) {
        uint64_t parity[5];
        uint64_t b[25];
#pragma GCC unroll 5
        for (unsigned x = 0; x < 5; x++) {
            parity[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        }
#pragma GCC unroll 25
        for (unsigned i = 0; i < 25; i++) {
            uint64_t d = parity[(i + 4) % 5] ^ rotate_left(parity[(i + 1) % 5], 1);
            b[i / 5 + 5 * ((2 * i + 3 * (i / 5)) % 5)] = rotate_left(a[i] ^ d, rho[i]);
        }
#pragma GCC unroll 25
        for (unsigned i = 0; i < 25; i++) {
            a[i] = b[i] ^ (~b[i / 5 * 5 + (i + 1) % 5] & b[i / 5 * 5 + (i + 2) % 5]);
        }
        a[0] ^= round_constants[round];
    }
}

void mqt_keccak_xor_lanes(uint64_t *lanes, const uint8_t *in, size_t count) {
    for (size_t i = 0; i < count * LANE_BYTES; i++) {
        lanes[i / 8] ^= (uint64_t)in[i] << 8 * (i % 8);
    }
}

void mqt_keccak_read_lanes(uint8_t *out, const uint64_t *lanes, size_t count) {
    for (size_t i = 0; i < count * LANE_BYTES; i++) {
        out[i] = (uint8_t)(lanes[i / 8] >> 8 * (i % 8));
    }
}

/* The bytes to handle next: all the whole lanes, or else what lies within one lane. */
static size_t next_piece(size_t offset, size_t length) {
    size_t rest_of_lane = LANE_BYTES - offset % LANE_BYTES;
    if (length < rest_of_lane) {
        return length;
    }
    return rest_of_lane == LANE_BYTES ? length - length % LANE_BYTES : rest_of_lane;
}

void mqt_keccak_xor_bytes(mqt_keccak *state, size_t offset, const uint8_t *in, size_t length) {
    while (length > 0) {
        uint64_t *lane = &state->lanes[offset / LANE_BYTES];
        size_t piece = next_piece(offset, length);
        if (piece >= LANE_BYTES) {
            mqt_keccak_xor_lanes(lane, in, piece / LANE_BYTES);
        } else {
            uint8_t padded[LANE_BYTES] = {0};
            memcpy(padded + offset % LANE_BYTES, in, piece);
            mqt_keccak_xor_lanes(lane, padded, 1);
        }
        in += piece;
        offset += piece;
        length -= piece;
    }
}

void mqt_keccak_read_bytes(uint8_t *out, const mqt_keccak *state, size_t offset, size_t length) {
    while (length > 0) {
        const uint64_t *lane = &state->lanes[offset / LANE_BYTES];
        size_t piece = next_piece(offset, length);
        if (piece >= LANE_BYTES) {
            mqt_keccak_read_lanes(out, lane, piece / LANE_BYTES);
        } else {
            uint8_t whole[LANE_BYTES];
            mqt_keccak_read_lanes(whole, lane, 1);
            memcpy(out, whole + offset % LANE_BYTES, piece);
        }
        out += piece;
        offset += piece;
        length -= piece;
    }
}
