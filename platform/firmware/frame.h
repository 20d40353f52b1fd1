/*
 * SimpleSerial 2.1 frames: a packet and its CRC-8, COBS-encoded and ended by a zero byte.
 * Nothing here touches a port, so it can be fuzzed by itself.
 */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "status.h"

#define FRAME_MAX_DATA 249
/* COBS code, command, subcommand, length, data, CRC. A reply has its end for a subcommand. */
#define FRAME_MAX_BYTES (FRAME_MAX_DATA + 5)

/* Start from all zeros. */
typedef struct {
    uint8_t bytes[FRAME_MAX_BYTES];
    size_t length; /* stops one above FRAME_MAX_BYTES */
} frame_parser;

typedef struct {
    uint8_t command;
    uint8_t subcommand;
    size_t length;
    const uint8_t *data; /* inside the parser */
} frame_request;

/* True when `byte` ends a frame that is not empty. Then parse it, and clear the parser. */
bool frame_feed(frame_parser *parser, uint8_t byte);

/* Decodes in place. Fills `request` only for STATUS_OK. */
wire_status frame_parse(frame_request *request, frame_parser *parser);

void frame_clear(frame_parser *parser);

/* `length` is at most FRAME_MAX_DATA. Returns the size of the frame, its end included. */
size_t frame_encode(uint8_t frame[FRAME_MAX_BYTES], uint8_t command, const uint8_t *data,
                    size_t length);

#endif
