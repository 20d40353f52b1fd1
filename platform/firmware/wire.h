/* Requests and replies over the board's serial port. Numbers travel low byte first. */
#ifndef WIRE_H
#define WIRE_H

#include "frame.h"

/* Waits for a frame. False when the host has gone. `request` is valid until the next call. */
bool wire_receive(frame_request *request, wire_status *status);

/* A packet of 1 to FRAME_MAX_DATA bytes: ChipWhisperer cannot read an empty one. */
void wire_send(uint8_t command, const void *data, size_t length);

/* The `e` packet that ends a reply. */
void wire_finish(wire_status status);

uint32_t wire_load32(const uint8_t *in);
/* Returns the position after the number. */
uint8_t *wire_store32(uint8_t *out, uint32_t value);

#endif
