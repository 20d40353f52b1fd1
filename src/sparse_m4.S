/*
 * mqt_sparse_product on Cortex-M4: each term of c adds or subtracts a run of poly, two coefficients
 * a word.
 *
 * A run that starts at an odd index is not word-aligned. So those terms go first, on the chunk moved
 * along by one coefficient; the sum is then moved back, and the coefficient that it lacks, gathered
 * meanwhile, is put in front. The terms with even starts follow.
 *
 * Between terms the state is on the stack, and loads into r0-r5:
 *   r0 out   r1 poly   r2 the next exponent   r3 the end of c   r4 the window's start
 *   r5 coefficient `first`, so far
 */
#include "backend.h"

#if MQT_CORTEX_M4
#include "function_m4.h"
#include "ntt_bounds.h"

#define CHUNK_WORDS 64
#define INDEX_BITS MQT_NTT_LAYERS
#define FRAME_POLY 4
#define FRAME_EXPONENT 8
#define FRAME_FRONT 20
#define FRAME_BYTES 24

/* These apply `op` to so many words at r0, with those at r1, and advance both. */
.macro words_1 op
    ldr r2, [r0]
    ldm r1!, {r3}
    \op r2, r2, r3
    stm r0!, {r2}
.endm

.macro words_2 op
    ldm r0, {r2, r3}
    ldm r1!, {r4, r5}
    \op r2, r2, r4
    \op r3, r3, r5
    stm r0!, {r2, r3}
.endm

.macro words_4 op
    ldm r0, {r2-r5}
    ldm r1!, {r6-r9}
    \op r2, r2, r6
    \op r3, r3, r7
    \op r4, r4, r8
    \op r5, r5, r9
    stm r0!, {r2-r5}
.endm

.macro words_6 op
    ldm r0, {r2-r7}
    ldm r1!, {r8-r12, lr}
    \op r2, r2, r8
    \op r3, r3, r9
    \op r4, r4, r10
    \op r5, r5, r11
    \op r6, r6, r12
    \op r7, r7, lr
    stm r0!, {r2-r7}
.endm

.macro words_8 op
    words_4 \op
    words_4 \op
.endm

.macro whole_chunk op
    .rept CHUNK_WORDS / 6
    words_6 \op
    .endr
    words_4 \op
.endm

/* A function for r10 words. It changes only r0-r10. */
.macro run_function name, op
begin_local \name
    subs r10, r10, #16
    bmi 2f
1:  words_8 \op
    words_8 \op
    subs r10, r10, #16
    bpl 1b
2:
    .irp count, 8, 4, 2, 1
    tst r10, #\count
    beq 3f
    words_\count \op
3:
    .endr
    bx lr
end \name
.endm

run_function sparse_add_run, uadd16
run_function sparse_subtract_run, usub16

/* The run reaches the end of poly after r10 words, and goes on from its start with the other sign. */
.macro wrapped_chunk before, after
    rsb r11, r10, #CHUNK_WORDS
    bl \before
    ldr r1, [sp, #FRAME_POLY]
    mov r10, r11
    bl \after
.endm

/* Shifts the coefficient `previous` into a word, and the one that falls out into `saved`. */
.macro move_back word, previous, saved
    lsrs \saved, \word, #16
    pkhbt \word, \previous, \word, lsl #16
.endm

begin MQT_SET_SYMBOL(sparse_product)
    push {r4-r11, lr}
    adds r4, r3, #1
    add r3, r2, #2 * MQT_H
    movs r5, #0
    push {r0-r5}
    .irp zero, r6, r7, r8, r9, r10, r11, r12
    mov \zero, r5
    .endr
    .rept CHUNK_WORDS / 8
    stm r0!, {r5-r12}
    .endr

.Lreload:
    ldm sp, {r0-r5}
.Lnext_term:
    cmp r2, r3
    beq .Lterms_done
    ldrh r6, [r2], #2
    subs r6, r4, r6                     /* the run's start: an index, and above it the sign */
    lsls r7, r6, #31
    bne .Lnext_term
    str r2, [sp, #FRAME_EXPONENT]

    lsls r7, r4, #31
    beq 1f
    subs r7, r6, #1                     /* the moved window: gather the coefficient before it */
    ubfx r2, r7, #0, #INDEX_BITS
    ldrh r2, [r1, r2, lsl #1]
    sbfx r7, r7, #INDEX_BITS, #1
    orr r7, r7, #1
    mla r5, r2, r7, r5
    str r5, [sp, #FRAME_FRONT]

1:  ubfx r2, r6, #1, #INDEX_BITS - 1
    add r1, r1, r2, lsl #2
    cmp r2, #MQT_N / 2 - CHUNK_WORDS
    bhi .Lwrapped
    tst r6, #MQT_N
    bne 2f
    whole_chunk uadd16
    b .Lreload
2:  whole_chunk usub16
    b .Lreload

.Lwrapped:
    rsb r10, r2, #MQT_N / 2
    tst r6, #MQT_N
    bne 3f
    wrapped_chunk sparse_add_run, sparse_subtract_run
    b .Lreload
3:  wrapped_chunk sparse_subtract_run, sparse_add_run
    b .Lreload

.Lterms_done:
    lsls r7, r4, #31
    beq .Ldone
    subs r2, #2 * MQT_H
    subs r4, #1
    stm sp, {r0-r4}
    movs r1, #CHUNK_WORDS / 8
4:  ldm r0, {r6-r12, lr}
    move_back r6, r5, r4
    move_back r7, r4, r5
    move_back r8, r5, r4
    move_back r9, r4, r5
    move_back r10, r5, r4
    move_back r11, r4, r5
    move_back r12, r5, r4
    move_back lr, r4, r5
    stm r0!, {r6-r12, lr}
    subs r1, #1
    bne 4b
    b .Lreload

.Ldone:
    add sp, #FRAME_BYTES
    pop {r4-r11, pc}
end MQT_SET_SYMBOL(sparse_product)

#endif
