/*
 * Between bytes and bit-interleaved lanes.
 *
 * A bit's place in a pair of words is six binary digits, the first of which picks the word.
 * Interleaving rotates these digits. Five exchanges of the first digit with each other one do
 * that, at four instructions each, or two for the halfwords.
 */
#include "backend.h"

#if MQT_HAS_KECCAK == MQT_BY_M4
    .syntax unified
    .thumb

/* Swaps the bits of `high` under `mask` with the bits of `low` that lie `distance` above. */
    .macro exchange low, high, distance, mask
    eor r5, \high, \low, lsr #\distance
    and r5, r5, #\mask
    eors \high, r5
    eor \low, \low, r5, lsl #\distance
    .endm

/* The bytes may lie anywhere, even in an aligned buffer: a sponge need not be at a lane's start. */
#ifdef __ARM_FEATURE_UNALIGNED
    .macro load_lane low, high, bytes
    ldr \high, [\bytes, #4]
    ldr \low, [\bytes], #8
    .endm

    .macro store_lane low, high, bytes
    str \high, [\bytes, #4]
    str \low, [\bytes], #8
    .endm
#else
    .macro load_lane low, high, bytes
    .irp word, \low, \high
    ldrb \word, [\bytes], #1
    .irp shift, 8, 16, 24
    ldrb r3, [\bytes], #1
    orr \word, \word, r3, lsl #\shift
    .endr
    .endr
    .endm

    .macro store_lane low, high, bytes
    .irp word, \low, \high
    .rept 4
    strb \word, [\bytes], #1
    lsrs \word, \word, #8
    .endr
    .endr
    .endm
#endif

/* Runs `step` r2 times, two to a turn of the loop. */
    .macro each_lane step
    adds r2, #1
    lsrs r2, #1
    bcc 2f
1:  \step
2:  \step
    subs r2, #1
    bne 1b
    .endm

    .macro xor_lane
    ldr r12, [r0]
    ldr lr, [r0, #4]
    load_lane r5, r4, r1
    pkhbt r3, r5, r4, lsl #16
    pkhtb r4, r4, r5, asr #16
    exchange r3, r4, 8, 0x00ff00ff
    exchange r3, r4, 4, 0x0f0f0f0f
    exchange r3, r4, 2, 0x33333333
    exchange r3, r4, 1, 0x55555555
    eor r3, r3, r12
    eor r4, r4, lr
    str r4, [r0, #4]
    str r3, [r0], #8
    .endm

/* r0 lanes, r1 bytes, r2 count. */
    .section .text.mqt_keccak_xor_lanes, MQT_CODE, %progbits
    .global mqt_keccak_xor_lanes
    .type mqt_keccak_xor_lanes, %function
mqt_keccak_xor_lanes:
    push {r4, r5, lr}
    each_lane xor_lane
    pop {r4, r5, pc}
    .size mqt_keccak_xor_lanes, . - mqt_keccak_xor_lanes

    .macro read_lane
    ldm r1!, {r3, r4}
    exchange r3, r4, 1, 0x55555555
    exchange r3, r4, 2, 0x33333333
    exchange r3, r4, 4, 0x0f0f0f0f
    exchange r3, r4, 8, 0x00ff00ff
    pkhbt r5, r3, r4, lsl #16
    pkhtb r4, r4, r3, asr #16
    store_lane r5, r4, r0
    .endm

/* r0 bytes, r1 lanes, r2 count. */
    .section .text.mqt_keccak_read_lanes, MQT_CODE, %progbits
    .global mqt_keccak_read_lanes
    .type mqt_keccak_read_lanes, %function
mqt_keccak_read_lanes:
    push {r4, r5, lr}
    each_lane read_lane
    pop {r4, r5, pc}
    .size mqt_keccak_read_lanes, . - mqt_keccak_read_lanes
#endif
