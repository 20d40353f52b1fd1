#include "wire.h"

#include <string.h>

#include "hal.h"

/* Both are cleared after each use, because secret keys pass through them. */
static frame_parser incoming;
static uint8_t outgoing[FRAME_MAX_BYTES];

bool wire_receive(frame_request *request, wire_status *status) {
    frame_clear(&incoming);
    for (int byte = hal_read_byte(); byte >= 0; byte = hal_read_byte()) {
        if (frame_feed(&incoming, (uint8_t)byte)) {
            *status = frame_parse(request, &incoming);
            return true;
        }
    }
    return false;
}

void wire_send(uint8_t command, const void *data, size_t length) {
    hal_write(outgoing, frame_encode(outgoing, command, data, length));
    memset(outgoing, 0, sizeof outgoing);
}

void wire_finish(wire_status status) {
    const uint8_t byte = (uint8_t)status;
    wire_send('e', &byte, 1);
}

uint32_t wire_load32(const uint8_t *in) {
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

uint8_t *wire_store32(uint8_t *out, uint32_t value) {
    for (int shift = 0; shift < 32; shift += 8) {
        *out++ = (uint8_t)(value >> shift);
    }
    return out;
}
