/* The firmware's large objects. RAM is tight, so all that is never live at once shares a place. */
#ifndef MEMORY_H
#define MEMORY_H

#include "mqtesla.h"

#define KEY_PAIR_BYTES (MQT_PUBLIC_KEY_BYTES + MQT_SECRET_KEY_BYTES)
#define VERIFY_INPUT_BYTES (MQT_PUBLIC_KEY_BYTES + MQT_SIGNATURE_BYTES + MQT_DIGEST_BYTES)
#define BUFFER_BYTES (KEY_PAIR_BYTES > VERIFY_INPUT_BYTES ? KEY_PAIR_BYTES : VERIFY_INPUT_BYTES)

typedef union {
    struct {
        uint8_t buffer[BUFFER_BYTES]; /* an operation's input, then its result */
        union {
            mqt_keygen_workspace keygen;
            mqt_verify_workspace verify;
        };
    };
    mqt_sign_workspace sign;
} shared_memory;

extern shared_memory firmware_memory;
extern mqt_key firmware_key;
extern uint8_t firmware_signature[MQT_SIGNATURE_BYTES];

/* Erases the key, and whatever an interrupted operation left behind. */
void memory_erase(void);

#endif
