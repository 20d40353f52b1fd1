#include "frame.h"

#include <string.h>

#define CRC_POLYNOMIAL 0x4Du
#define REQUEST_OVERHEAD 5 /* COBS code, command, subcommand, length and CRC */

/* No table and no branch, because frames carry secret keys. */
static uint8_t crc8(const uint8_t *bytes, size_t length) {
    uint32_t crc = 0;
    for (size_t i = 0; i < length; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = ((crc << 1) ^ (CRC_POLYNOMIAL & (0u - (crc >> 7)))) & 0xFFu;
        }
    }
    return (uint8_t)crc;
}

bool frame_feed(frame_parser *parser, uint8_t byte) {
    if (byte == 0) {
        return parser->length != 0;
    }
    if (parser->length < FRAME_MAX_BYTES) {
        parser->bytes[parser->length] = byte;
    }
    if (parser->length <= FRAME_MAX_BYTES) {
        parser->length++;
    }
    return false;
}

wire_status frame_parse(frame_request *request, frame_parser *parser) {
    uint8_t *bytes = parser->bytes;
    const size_t length = parser->length;
    if (length < REQUEST_OVERHEAD || length > FRAME_MAX_BYTES) {
        return STATUS_BAD_LENGTH;
    }

    /* Each COBS code stands for a zero and gives the distance to the next. None is itself zero. */
    size_t position = 0;
    while (position < length) {
        const size_t distance = bytes[position];
        bytes[position] = 0;
        position += distance;
    }
    if (position != length) {
        return STATUS_BAD_FRAMING;
    }
    if (bytes[3] != length - REQUEST_OVERHEAD) {
        return STATUS_BAD_LENGTH;
    }
    if (crc8(bytes + 1, length - 2) != bytes[length - 1]) {
        return STATUS_BAD_CRC;
    }
    *request = (frame_request){bytes[1], bytes[2], bytes[3], bytes + 4};
    return STATUS_OK;
}

void frame_clear(frame_parser *parser) {
    memset(parser, 0, sizeof *parser);
}

size_t frame_encode(uint8_t frame[FRAME_MAX_BYTES], uint8_t command, const uint8_t *data,
                    size_t length) {
    const size_t end = length + 4;
    frame[1] = command;
    frame[2] = (uint8_t)length;
    memcpy(frame + 3, data, length);
    frame[end - 1] = crc8(frame + 1, length + 2);
    frame[end] = 0;

    size_t code = 0;
    for (size_t i = 1; i <= end; i++) {
        if (frame[i] == 0) {
            frame[code] = (uint8_t)(i - code);
            code = i;
        }
    }
    return end + 1;
}
