/* Fuzzes the firmware's frame parser, against an encoder written from the protocol's text. */
#include <string.h>

#include "firmware/frame.c" /* NOLINT(bugprone-suspicious-include): it is not in the library */
#include "support/check.h"

#define ROUNDS 20000
#define LINE_BYTES 600

static size_t below(size_t limit) {
    return test_random() % limit;
}

/* Frames a packet with its CRC, as a polynomial division bit by bit. Leaves out the end. */
static size_t framed(uint8_t *line, const uint8_t *packet, size_t length) {
    unsigned remainder = 0;
    for (size_t bit = 0; bit < 8 * (length + 1); bit++) {
        const bool next = bit < 8 * length && (packet[bit / 8] & (0x80u >> bit % 8)) != 0;
        remainder = remainder << 1 | (next ? 1u : 0u);
        remainder ^= remainder >> 8 ? 0x14Du : 0;
    }
    memcpy(line + 1, packet, length);
    line[length + 1] = (uint8_t)remainder;
    uint8_t distance = 1;
    for (size_t i = length + 1; i > 0; i--) {
        const bool was_zero = line[i] == 0;
        line[i] = was_zero ? distance : line[i];
        distance = was_zero ? 1 : (uint8_t)(distance + 1);
    }
    line[0] = distance;
    return length + 2;
}

static size_t random_request(uint8_t *line) {
    uint8_t packet[3 + FRAME_MAX_DATA];
    const size_t zero_rate = 1 + below(400);
    for (size_t i = 0; i < sizeof packet; i++) {
        packet[i] = below(zero_rate) == 0 ? 0 : (uint8_t)test_random();
    }
    packet[2] = (uint8_t)(below(4) == 0 ? FRAME_MAX_DATA : below(FRAME_MAX_DATA));
    return framed(line, packet, 3u + packet[2]);
}

/* Whatever is accepted must be exactly the frame of the request that comes out. */
static unsigned accepted(frame_parser *parser, const uint8_t *line, size_t length) {
    unsigned count = 0;
    size_t start = 0;
    for (size_t i = 0; i <= length; i++) {
        const uint8_t byte = i < length ? line[i] : 0;
        const bool ended = frame_feed(parser, byte);
        CHECK(ended == (byte == 0 && i > start));
        frame_request request;
        if (ended && frame_parse(&request, parser) == STATUS_OK) {
            uint8_t packet[LINE_BYTES] = {request.command, request.subcommand,
                                          (uint8_t)request.length};
            uint8_t again[LINE_BYTES];
            CHECK(request.length <= FRAME_MAX_DATA);
            memcpy(packet + 3, request.data, request.length);
            CHECK(framed(again, packet, 3 + request.length) == i - start);
            CHECK(memcmp(again, line + start, i - start) == 0);
            count++;
        }
        if (ended) {
            frame_clear(parser);
        }
        start = byte == 0 ? i + 1 : start;
    }
    return count;
}

static void check_reply_encoding(void) {
    uint8_t packet[2 + FRAME_MAX_DATA];
    uint8_t ours[FRAME_MAX_BYTES];
    uint8_t expected[LINE_BYTES];
    test_random_bytes(packet, sizeof packet);
    packet[1] = (uint8_t)below(FRAME_MAX_DATA + 1);
    const size_t length = framed(expected, packet, 2u + packet[1]);
    CHECK(frame_encode(ours, packet[0], packet + 2, packet[1]) == length + 1);
    CHECK(memcmp(ours, expected, length) == 0 && ours[length] == 0);
}

int main(void) {
    static frame_parser parser;
    unsigned damaged_but_accepted = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint8_t line[LINE_BYTES];
        size_t length = random_request(line);
        CHECK(accepted(&parser, line, length) == 1);

        const size_t at = below(length);
        switch (below(4)) {
        case 0:
            line[at] ^= (uint8_t)(1 + below(255));
            break;
        case 1:
            memmove(line + at, line + at + 1, --length - at);
            break;
        case 2:
            memmove(line + at + 1, line + at, length++ - at);
            break;
        default:
            length = below(LINE_BYTES);
            test_random_bytes(line, length);
        }
        damaged_but_accepted += accepted(&parser, line, length);
        check_reply_encoding();
    }
    CHECK(damaged_but_accepted < ROUNDS / 256);
    return 0;
}
