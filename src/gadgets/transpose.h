/*
 * Between 32 values and their bit planes, for one share. Value c is in lane MQT_LANE(c), the order
 * that falls out of sorting the bytes first and then transposing eight planes, an octet, at a time.
 * Only the octets that a caller needs cost anything.
 */
#ifndef MQT_GADGETS_TRANSPOSE_H
#define MQT_GADGETS_TRANSPOSE_H

#include <stdint.h>

#define MQT_OCTETS(planes) (((planes) + 7) / 8)

/* The low 8 * octets planes of 32 words. The planes above them become junk. */
void mqt_words_to_planes(uint32_t planes[32], const uint32_t words[32], unsigned octets);

/* The inverse. The planes above 8 * octets must be zero, and all planes become junk. */
void mqt_planes_to_words(uint32_t words[32], uint32_t planes[32], unsigned octets);

/* The 16 planes of 32 halfwords, two a word, low half first. */
void mqt_halves_to_planes(uint32_t planes[16], const uint32_t halves[16]);

/* Turns each 32 bytes (four a word, low byte first) into their 8 planes in place, or back. */
void mqt_transpose_octets(uint32_t *words, unsigned octets);

#endif
