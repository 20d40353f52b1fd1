/* The byte of the `e` packet that ends every reply. docs/wire-protocol.md explains each. */
#ifndef STATUS_H
#define STATUS_H

typedef enum {
    /* SimpleSerial's own */
    STATUS_OK = 0x00,
    STATUS_UNKNOWN_COMMAND = 0x01,
    STATUS_BAD_CRC = 0x02,
    STATUS_BAD_LENGTH = 0x04,
    STATUS_BAD_FRAMING = 0x05,

    STATUS_OUT_OF_RANGE = 0x10,
    STATUS_BAD_DIGEST = 0x11,
    STATUS_BAD_INPUT = 0x12,
    STATUS_STARTED = 0x13,
    STATUS_FAULT = 0x14,
    STATUS_NO_ROOM = 0x15,
    STATUS_WRONG_RESULT = 0x16,

    STATUS_LIBRARY = 0x20, /* plus an mqt_status */
} wire_status;

#endif
