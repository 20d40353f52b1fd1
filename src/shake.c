#include "shake.h"

#include "keccak_tables.h"
#include "wipe.h"

#define SHAKE_SUFFIX 0x1f
#define CSHAKE_SUFFIX 0x04

void mqt_shake_init(mqt_shake *shake, unsigned rate) {
    mqt_wipe(shake, sizeof *shake);
    shake->rate = rate;
    shake->suffix = SHAKE_SUFFIX;
}

void mqt_cshake128_resume(mqt_shake *shake, const mqt_keccak *header) {
    mqt_shake_init(shake, MQT_SHAKE128_RATE);
    shake->suffix = CSHAKE_SUFFIX;
    shake->keccak = *header;
}

void mqt_cshake_init(mqt_shake *shake, unsigned rate, uint16_t domain) {
    /* Every challenge starts here, so this one header is absorbed in advance. */
    static const mqt_keccak cshake128_domain_0 = {MQT_CSHAKE128_DOMAIN_0};
    /* left_encode of the rate, of the name's 0 bits and of the string's 16 bits; the string. */
    const uint8_t header[8] = {
        1, (uint8_t)rate, 1, 0, 1, 16, (uint8_t)domain, (uint8_t)(domain >> 8)};
    if (rate == MQT_SHAKE128_RATE && domain == 0) {
        mqt_cshake128_resume(shake, &cshake128_domain_0);
    } else {
        mqt_shake_init(shake, rate);
        shake->suffix = CSHAKE_SUFFIX;
        mqt_keccak_xor_lanes(shake->keccak.lanes, header, 1);
        mqt_keccak_permute(&shake->keccak);
    }
}

static void next_block(mqt_shake *shake) {
    mqt_keccak_permute(&shake->keccak);
    shake->position = 0;
}

void mqt_shake_absorb(mqt_shake *shake, const uint8_t *in, size_t length) {
    while (length > 0) {
        size_t piece = mqt_shake_fitting_block(shake, length);
        mqt_keccak_xor_bytes(&shake->keccak, shake->position, in, piece);
        shake->position += (uint32_t)piece;
        in += piece;
        length -= piece;
        if (shake->position == shake->rate) {
            next_block(shake);
        }
    }
}

void mqt_shake_squeeze(uint8_t *out, size_t length, mqt_shake *shake) {
    if (shake->suffix != 0) {
        mqt_keccak_pad(&shake->keccak, shake->position, shake->suffix, shake->rate);
        shake->suffix = 0;
        next_block(shake);
    }
    while (length > 0) {
        if (shake->position == shake->rate) {
            next_block(shake);
        }
        size_t piece = mqt_shake_fitting_block(shake, length);
        mqt_keccak_read_bytes(out, &shake->keccak, shake->position, piece);
        shake->position += (uint32_t)piece;
        out += piece;
        length -= piece;
    }
}
