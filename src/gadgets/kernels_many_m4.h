/*
 * AND, refresh and unmask on three shares and more, for kernels_m4.S: one output share at a time,
 * with everything cleared in between.
 *
 * r4 share u of the first operand; r5 share u of the product; r6, r7 one cross term; r12 zero.
 * Two masks never follow each other anywhere: their XOR and r5 together would give a & b. The two
 * halves of a term may meet r5, as they do in the glitch-robust HPC2 of Cassiers and others.
 */
/* clang-format off */
.macro CLEAR first, second
    mov \first, r12
    ldr \second, [sp]
.endm

.macro CLEAR_TERM
    CLEAR r7, r6
.endm

.macro CLEAR_SHARE
    str r12, [sp]
    CLEAR r4, r5
.endm

/* r5 ^= (r4 & (b_v ^ r)) ^ (~r4 & r) for each v but u. Share v of b is at b + v * step. */
.macro CROSS_TERMS m, b, step, masks
    .set v, 0
    .rept \m
    .if v != u
    CLEAR_TERM
    LOAD_MASK r7, \masks
    ldr r6, [\b, #v * \step]
    eors r6, r7
    ands r6, r4
    bics r7, r4
    eors r7, r6
    eors r5, r7
    .endif
    .set v, v + 1
    .endr
    CLEAR_TERM
.endm

/* r0 z, r1 x, r2 y, r3 masks, lr count */
.macro AND_MANY name
    BEGIN \name, r7
    ldr lr, [sp, #28]
1:  .set u, 0
    .rept MQT_SHARES
    ldr r4, [r1, #u * SHARE]
    ldr r5, [r2, #u * SHARE]
    ands r5, r4
    CROSS_TERMS MQT_SHARES, r2, SHARE, r3
    str r5, [r0, #u * SHARE]
    CLEAR_SHARE
    .set u, u + 1
    .endr
    adds r0, #4
    adds r1, #4
    adds r2, #4
    adds r3, #4 * MQT_PAIRS(MQT_SHARES)
    subs lr, #1
    bne 1b
    END \name, r7
.endm

/*
 * Refresh and unmask. Between two clears, every value is a function of one share and its masks.
 *
 * r2 masks, r3 words left, r4 a mask or the share, r5 the share of zero
 */
.macro ZERO_SHARE plus, minus
    .set v, 0
    .rept MQT_SHARES
    .if v != u
    LOAD_MASK r4, r2
    .if u < v
    \plus r5, r5, r4
    .else
    \minus r5, r5, r4
    .endif
    .endif
    .set v, v + 1
    .endr
.endm

/* r0 x, r1 stride, r6 this share's word */
.macro REFRESH_MANY name, plus, minus
    BEGIN \name, r6
    movs r5, #0
1:  mov r6, r0
    .set u, 0
    .rept MQT_SHARES
    .if u
    add r6, r6, r1, lsl #2
    .endif
    ZERO_SHARE \plus, \minus
    ldr r4, [r6]
    \plus r4, r4, r5
    str r4, [r6]
    CLEAR_SHARE
    .set u, u + 1
    .endr
    adds r0, #4
    adds r2, #4 * MQT_PAIRS(MQT_SHARES)
    subs r3, #1
    bne 1b
    END \name, r6
.endm

/* r0 out, r1 x, r6 the XOR of the refreshed shares so far */
.macro UNMASK_MANY name
    BEGIN \name, r6
    movs r5, #0
1:  movs r6, #0
    .set u, 0
    .rept MQT_SHARES
    ZERO_SHARE eors, eors
    ldr r4, [r1, #u * SHARE]
    eors r4, r5
    eors r6, r4
    CLEAR r4, r5
    .set u, u + 1
    .endr
    str r6, [r0], #4
    str r12, [sp]
    adds r1, #4
    adds r2, #4 * MQT_PAIRS(MQT_SHARES)
    subs r3, #1
    bne 1b
    END \name, r6
.endm
