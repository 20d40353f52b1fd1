/* Little-endian words at any alignment. Compilers make one load or store of each where they can. */
#ifndef MQT_BYTES_H
#define MQT_BYTES_H

#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the library is little-endian");

static inline uint32_t mqt_load32(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void mqt_store32(uint8_t *bytes, uint32_t word) {
    memcpy(bytes, &word, sizeof word);
}

#endif
