/*
 * The kernels on two shares, for kernels_m4.S. They must also hold in the strict models.
 * t = (b_0 ^ r) ^ b_1 is uniform, and share u of a & b is (a_u & t) ^ (~a_u & r).
 *
 * t ^ r is b, so the operands and the result of one ALU instruction hold t or r, and those of the
 * next never the other: a linear step of the same share stands between them, or else a BREAK.
 * Each share has four registers, which need no clearing and are neighbours only of each other.
 * The mask separates the shares on the load bus. On the store bus the last share of a step may
 * precede the first of the next: a mask that the one does not contain covers the other.
 *
 * r12 is r, lr is t, and r0 reaches r3 in the last step, so the last BREAK also ends the loop.
 */
/* clang-format off */
    x_0 .req r4                          /* x */
    a_0 .req r5                          /* y, then a = x ^ y */
    c_0 .req r6                          /* the carry, then b = x ^ carry, then a & t */
    q_0 .req r7                          /* ~a & r */
    x_1 .req r8
    a_1 .req r9
    c_1 .req r10
    q_1 .req r11

.macro CLEAR_STORE_BUS
    str r0, [sp]
.endm

/* Repeats a step until it sets the Z flag. A branch that is not taken is two cycles shorter. */
.macro STEPS step:vararg
1:  .rept 3
    \step
    beq 2f
    .endr
    \step
    bne 1b
2:
.endm

.macro END_TWO name
    CLEAR_STORE_BUS
    ldrd r12, lr, [sp]
    END \name, r11
.endm

/* r0 z, r1 x, r2 y; r4 masks, in place of x_0 */
.macro AND_STEP
    ldr lr, [sp]
    ldr a_1, [r1, #SHARE]
    ldr c_1, [r2, #SHARE]
    ldr r12, [r4], #4
    ldr a_0, [r1], #4
    ldr c_0, [r2], #4
    bic q_0, r12, a_0
    eor lr, c_0, r12
    BREAK
    bic q_1, r12, a_1
    BREAK
    eor lr, lr, c_1
    and c_1, a_1, lr
    BREAK
    eor c_1, c_1, q_1
    str c_1, [r0, #SHARE]
    CLEAR_STORE_BUS
    BREAK
    and c_0, a_0, lr
    BREAK
    eor c_0, c_0, q_0
    str c_0, [r0], #4
.endm

.macro AND_TWO name
    BEGIN \name, r11
    mov r4, r3
    ldr r3, [sp, #44]
    subs r3, #1
    add r3, r0, r3, lsl #2
    STEPS AND_STEP
    END_TWO \name
.endm

/* Stores this share of the sum, and leaves b in c and ~a & r in q. A missing addend is zero. */
.macro BEFORE_T kind, x, a, c, q
    ADDENDS \kind, 2
    .if has_x && has_y
    eor \a, \a, \x
    .if \kind == ADD
    eor \q, \a, \c
    str \q, [r0, #u * SHARE - 4]
    .endif
    bic \q, r12, \a
    eor \c, \c, \x
    .elseif has_x
    bic \q, r12, \x
    eor \c, \c, \x
    .if \kind == MERGE
    str \c, [r0, #u * SHARE - 4]
    .endif
    .else                               /* y was loaded into x */
    bic \q, r12, \x
    eor \a, \x, \c
    str \a, [r0, #u * SHARE - 4]
    .endif
.endm

/* Leaves this share of the next carry in c. */
.macro AFTER_T kind, x, a, c, q
    ADDENDS \kind, 2
    .if has_x && has_y
    and \c, \a, lr
    eor \c, \c, \x
    .elseif has_x                       /* x ^ (x & t) is x & ~t */
    bic \c, \x, lr
    BREAK
    .else
    and \c, \x, lr
    BREAK
    .endif
    eor \c, \c, \q
.endm

/* The top plane: a sum without a carry out. */
.macro TOP_SHARE kind, offset, x, a, c
    .if \kind != CARRY
    ldr lr, [sp]
    ldr \x, [r0, #\offset]
    .if \kind == ADD
    ldr \a, [r1, #\offset]
    eor \c, \c, \a
    .endif
    eor \c, \c, \x
    .endif
    str \c, [r0, #\offset]
.endm

/* r0 x, r1 y, r2 masks */
.macro CHAIN_STEP kind
    ldr lr, [sp]
    ldr x_1, [r0, #SHARE]
    .if \kind == ADD
    ldr a_1, [r1, #SHARE]
    .endif
    ldr r12, [r2], #4
    ldr x_0, [r0], #4
    .if \kind != MERGE
    ldr a_0, [r1], #4
    .endif
    .set u, 0
    BEFORE_T \kind, x_0, a_0, c_0, q_0
    eor lr, c_0, r12
    BREAK
    .if \kind != CARRY
    CLEAR_STORE_BUS
    .endif
    .set u, 1
    BEFORE_T \kind, x_1, a_1, c_1, q_1
    eor lr, lr, c_1
    AFTER_T \kind, x_1, a_1, c_1, q_1
    BREAK
    .set u, 0
    AFTER_T \kind, x_0, a_0, c_0, q_0
.endm

.macro CHAIN_TWO name, kind
    BEGIN \name, r11
    CHAIN_ARGUMENTS \kind
    add r3, r0, r3, lsl #2
    movs c_0, #0
    mov c_1, c_0
    STEPS CHAIN_STEP \kind
    TOP_SHARE \kind, 0, x_0, a_0, c_0
    BREAK
    CLEAR_STORE_BUS
    TOP_SHARE \kind, SHARE, x_1, a_1, c_1
    END_TWO \name
.endm

/* r0 and r1 the two shares, r2 masks */
.macro REFRESH_STEP plus, minus
    ldr lr, [sp]
    ldr x_1, [r1]
    ldr r12, [r2], #4
    ldr x_0, [r0]
    \plus x_0, x_0, r12
    str x_0, [r0], #4
    CLEAR_STORE_BUS
    \plus lr, lr, lr                    /* a BREAK that also resets the GE flags */
    \minus x_1, x_1, r12
    str x_1, [r1], #4
    CLEAR_STORE_BUS
    BREAK
.endm

.macro REFRESH_TWO name, plus, minus
    BEGIN \name, r11
    add r1, r0, r1, lsl #2
    add r3, r0, r3, lsl #2
    STEPS REFRESH_STEP \plus, \minus
    END_TWO \name
.endm

/* r0 out, r1 x, r2 masks, r3 words left; r6 the output */
.macro UNMASK_TWO name
    BEGIN \name, r8
1:  ldr r4, [r1], #4
    ldr r7, [r2], #4
    ldr r8, [r1, #SHARE - 4]
    ldr r12, [sp]
    eors r4, r7
    subs r3, #1
    eor r8, r8, r7
    eor r6, r4, r8
    str r6, [r0], #4
    str r12, [sp]
    bne 1b
    END \name, r8
.endm
