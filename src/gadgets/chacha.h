/* Bernstein's ChaCha with 8 rounds: the block function under the generators of masks and of y. */
#ifndef MQT_CHACHA_H
#define MQT_CHACHA_H

#include <stdint.h>

#define MQT_CHACHA_KEY_WORDS 8
#define MQT_CHACHA_BLOCK_WORDS 16

/*
 * Writes blocks 0 .. blocks - 1 of the key stream for a zero nonce. `out` does not overlap `key`.
 * The assembly leaves nothing of either in registers or on the stack. The C has no array of its
 * own, but its compiler may spill.
 */
void mqt_chacha8_blocks(uint32_t *out, const uint32_t key[MQT_CHACHA_KEY_WORDS], unsigned blocks);

#endif
