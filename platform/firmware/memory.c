#include "memory.h"

#include <string.h>

#include "hal.h"

shared_memory firmware_memory;
HAL_SECOND_BANK mqt_key firmware_key;
HAL_SECOND_BANK uint8_t firmware_signature[MQT_SIGNATURE_BYTES];

void memory_erase(void) {
    mqt_key_wipe(&firmware_key);
    memset(&firmware_memory, 0, sizeof firmware_memory);
}
