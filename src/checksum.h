/* Notices bytes that a fault has overwritten. It is no hash: nobody chooses those bytes. */
#ifndef MQT_CHECKSUM_H
#define MQT_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* The step is FNV-1a's. Volatile, or a compiler could take the first result for the second. */
static inline uint32_t mqt_checksum(const volatile void *memory, size_t length) {
    const volatile uint8_t *bytes = memory;
    uint32_t sum = 1;
    for (size_t i = 0; i < length; i++) {
        sum = (sum ^ bytes[i]) * 0x01000193u;
    }
    return sum;
}

#endif
