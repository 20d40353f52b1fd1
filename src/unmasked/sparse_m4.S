/*
 * mqt_sparse_product on Cortex-M4: each term of c adds or subtracts a run of poly, two coefficients
 * a word. The sums of a tile of 16 coefficients stay in registers while every run passes.
 *
 * A run that starts at an odd index is not word-aligned. So those terms go first, on the chunk
 * moved along by one coefficient; the sums are then moved back, and the coefficient that they lack
 * is put in front. The terms with even starts follow.
 *
 * A run that passes the end of poly is read from the seam: a copy of the last chunk, followed by
 * the first one negated.
 */
#include "backend.h"

#if MQT_HAS_SPARSE == MQT_BY_M4
#include "function_m4.h"
#include "unmasked/ntt_bounds.h"

#define CHUNK_WORDS 64
#define INDEX_BITS MQT_NTT_LAYERS
#define LAST_CHUNK (MQT_N / 2 - CHUNK_WORDS)

/* A list has the added runs from the left and the subtracted from the right, each up to a zero. */
#define LIST_BYTES (4 * (MQT_H + 2))
#define FRAME_OUT 0
#define FRAME_OUT_END 4
#define FRAME_LACKING 8
#define FRAME_ODD 12
#define FRAME_EVEN (FRAME_ODD + LIST_BYTES)
#define FRAME_SEAM (FRAME_EVEN + LIST_BYTES)
#define FRAME_BYTES (FRAME_SEAM + 8 * CHUNK_WORDS)

#define SUMS r4, r5, r6, r7, r8, r9, r10, r11

/* r1 poly. Changes r0 and r4-lr. */
.macro copy_seam
    add r0, sp, #FRAME_SEAM
    add lr, r1, #4 * LAST_CHUNK
    .rept CHUNK_WORDS / 8
    ldm lr!, {r4-r11}
    stm r0!, {r4-r11}
    .endr
    mov r12, #0
    add lr, r1, #4 * CHUNK_WORDS
1:
    .rept 2
    ldm r1!, {r4-r11}
    .irp word, SUMS
    usub16 \word, r12, \word
    .endr
    stm r0!, {r4-r11}
    .endr
    cmp r1, lr
    bne 1b
    sub r1, #4 * CHUNK_WORDS
.endm

/* Lists the run whose start is r6: an even index, and above it the sign. */
.macro list_run added, subtracted
    ubfx r7, r6, #1, #INDEX_BITS - 1
    cmp r7, #LAST_CHUNK
    ite ls
    addls r7, r1, r7, lsl #2
    addhi r7, lr, r7, lsl #2
    tst r6, #MQT_N
    ite eq
    streq r7, [\added], #4
    strne r7, [\subtracted], #-4
    cmp r2, r4
.endm

/* r1 poly, r2 the next exponent, r3 first, r4 the end of c, r5 the lacking coefficient so far */
.macro list_runs
    add r4, r2, #2 * MQT_H
    movs r5, #0
    add r8, sp, #FRAME_ODD
    add r9, sp, #FRAME_ODD + LIST_BYTES - 4
    add r10, sp, #FRAME_EVEN
    add r11, sp, #FRAME_EVEN + LIST_BYTES - 4
    sub lr, r0, #4 * (LAST_CHUNK + 2 * CHUNK_WORDS)
1:  ldrh r6, [r2], #2
    subs r6, r3, r6
    lsls r7, r6, #31
    bne 2f
    list_run r10, r11
    bne 1b
    b 3f
2:  ubfx r7, r6, #0, #INDEX_BITS
    ldrh r7, [r1, r7, lsl #1]
    sbfx r0, r6, #INDEX_BITS, #1
    orr r0, r0, #1
    mla r5, r7, r0, r5
    adds r6, #1
    list_run r8, r9
    bne 1b
3:  str r5, [sp, #FRAME_LACKING]
    .irp end, r8, r9, r10, r11
    str r12, [\end]
    .endr
.endm

.macro accumulate op, a, b, c, d
    ldm r0!, {r1-r3, r12}
    \op \a, \a, r1
    \op \b, \b, r2
    \op \c, \c, r3
    \op \d, \d, r12
.endm

/* Applies a tile of the run at r0, advances that run in its list at lr, and takes the next. */
.macro apply_run op, step
    accumulate \op, r4, r5, r6, r7
    accumulate \op, r8, r9, r10, r11
    str r0, [lr], #\step
    ldr r0, [lr]
.endm

/* All the runs on one side of a list. */
.macro apply_runs op, start, step
    add lr, sp, #\start
    ldr r0, [lr]
    cbz r0, 3f
2:  apply_run \op, \step
    cbz r0, 3f
    apply_run \op, \step
    cmp r0, #0
    bne 2b
3:
.endm

.macro apply_list list
    apply_runs uadd16, \list, 4
    apply_runs usub16, (\list + LIST_BYTES - 4), -4
.endm

/* Shifts the coefficient in r0 into two words, and leaves there the one that falls out. */
.macro move_back first, second
    lsrs r1, \first, #16
    pkhbt \first, r0, \first, lsl #16
    lsrs r0, \second, #16
    pkhbt \second, r1, \second, lsl #16
.endm

.macro zero registers:vararg
    .irp register, \registers
    mov \register, #0
    .endr
.endm

begin MQT_SET_SYMBOL(sparse_product)
    push {r4-r11, lr}
    sub sp, #FRAME_BYTES
    add r4, r0, #4 * CHUNK_WORDS
    strd r0, r4, [sp, #FRAME_OUT]
    copy_seam
    list_runs

1:  zero SUMS
    apply_list FRAME_ODD
    ldr r0, [sp, #FRAME_LACKING]
    move_back r4, r5
    move_back r6, r7
    move_back r8, r9
    move_back r10, r11
    str r0, [sp, #FRAME_LACKING]
    apply_list FRAME_EVEN
    ldrd r0, r1, [sp, #FRAME_OUT]
    stm r0!, {r4-r11}
    str r0, [sp, #FRAME_OUT]
    cmp r0, r1
    bne 1b

    zero SUMS
    str r4, [sp, #FRAME_LACKING]
    add r0, sp, #FRAME_SEAM
    .rept 2 * CHUNK_WORDS / 8
    stm r0!, {r4-r11}
    .endr
    add sp, #FRAME_BYTES
    pop {r4-r11, pc}
end MQT_SET_SYMBOL(sparse_product)

#endif
