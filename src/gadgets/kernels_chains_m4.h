/*
 * The kernels' carry chains on three shares and more, for kernels_m4.S.
 *
 * The state is b = x ^ carry, as the sum is y ^ b and the next carry x ^ ((x ^ y) & b). Every share
 * of b is read while the next b is made, and each keeps a register of its own. Up to four shares,
 * r4-r7 and r8-r11 take turns. With more, the next b is made in r11 and parked on the stack, and
 * an eighth share stays there.
 *
 * The terms are those of kernels_many_m4.h. The first needs no clearing before it: what it meets
 * is of share u, and so no more than the term itself.
 *
 * r0 x, r1 y, r2 masks; at [sp] the end of x
 */
/* clang-format off */
    a_u .req r3                         /* x ^ y */
    half .req r12                       /* the two halves of a term */
    mask .req lr

    .set PARKED, 8

.macro NAME alias, number
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12
    .if \n == \number
    \alias .req r\n
    .endif
    .endr
.endm

/* Names share v of b. The first `held` shares are in the registers from `bank` up. */
.macro FETCH_B v
    .if \v < held
    NAME b_v, (bank+\v)
    .else
    ldr half, [sp, #PARKED + 4 * \v]
    NAME b_v, 12
    .endif
.endm

.macro END_SHARE_OF_CHAIN
    str r0, [sp, #4]
    mov half, r0
    ldr a_u, [sp]
    ldr mask, [sp]
.endm

/* The last mask leaves the bus first, or the store would take it off its term. */
.macro PARK_SHARE
    ldr a_u, [sp, #4]
    ldr mask, [sp]
    str next, [sp, #PARKED + 4 * u]
    str r0, [sp, #4]
    mov half, r0
    mov next, r0
.endm

/* Stores share u of the sum, and starts that of the next b. `plane` counts from the pointers. */
.macro OWN_TERM kind, plane
    .set at, u * SHARE + 4 * \plane
    FETCH_B u
    ldr a_u, [r0, #at]
    .if has_x
    ldr next, [r0, #at + 4]
    .endif
    .if has_x && has_y
    ldr mask, [r1, #at]
    eor next, next, a_u
    eor a_u, a_u, mask
    .if \kind == ADD
    eor mask, mask, b_v
    str mask, [r0, #at]
    .endif
    and half, a_u, b_v
    eor next, next, half
    .elseif has_x
    .if \kind == MERGE
    str b_v, [r0, #at]
    .endif
    bic half, a_u, b_v
    eor next, next, half
    .else
    eor mask, a_u, b_v
    str mask, [r0, #at]
    and next, a_u, b_v
    .endif
    .unreq b_v
.endm

.macro OTHER_TERMS m, plane
    .set v, 0
    .rept \m
    .if v != u
    .if v > (u == 0 && 1)
    mov half, r0
    ldr mask, [sp]
    .endif
    FETCH_B v
    LOAD_MASK mask, r2, (\plane*MQT_PAIRS(\m))
    eor half, b_v, mask
    and half, half, a_u
    bic mask, mask, a_u
    eor mask, mask, half
    eor next, next, mask
    .unreq b_v
    .endif
    .set v, v + 1
    .endr
.endm

.macro MANY_STEP kind, m, plane
    .set bank, 4 + 4 * \plane
    .set u, 0
    .rept \m
    ADDENDS \kind, \m
    .if parks
    NAME next, 11
    .else
    NAME next, (12-bank+u)
    .endif
    OWN_TERM \kind, \plane
    OTHER_TERMS \m, \plane
    .if parks
    PARK_SHARE
    .else
    END_SHARE_OF_CHAIN
    .endif
    .unreq next
    .set u, u + 1
    .endr
.endm

.macro MOVE_POINTERS op, kind, m, steps
    \op r0, #4 * \steps
    .if \kind != MERGE
    \op r1, #4 * \steps
    .endif
    \op r2, #4 * \steps * MQT_PAIRS(\m)
.endm

/* With no carry yet, b is x. Either bank may come first, so both get it. */
.macro FIRST_B kind, m
    .set u, 0
    .rept \m
    ADDENDS \kind, \m
    .if parks
    .if has_x
    ldr half, [r0, #u * SHARE]
    .else
    mov half, #0
    .endif
    str half, [sp, #PARKED + 4 * u]
    END_SHARE_OF_CHAIN
    .else
    .irp first, 4, 8
    NAME b_v, (\first+u)
    .if has_x
    ldr b_v, [r0, #u * SHARE]
    .else
    mov b_v, #0
    .endif
    .unreq b_v
    .endr
    ldr mask, [sp]
    .endif
    .set u, u + 1
    .endr
.endm

.macro STEPS_IN_TURN kind, m
    .set held, \m
    lsrs r3, #1
    bcc 1f
    MOVE_POINTERS subs, \kind, \m, 1
    b 2f
1:  MANY_STEP \kind, \m, 0
2:  MANY_STEP \kind, \m, 1
    MOVE_POINTERS adds, \kind, \m, 2
    cmp r0, mask
    bne 1b
    .set bank, 4
.endm

.macro PARKING_STEPS kind, m
1:  .set held, 0
    .rept \m - \m / 8
    NAME b_v, (4+held)
    ldr b_v, [sp, #PARKED + 4 * held]
    ldr mask, [sp]
    .unreq b_v
    .set held, held + 1
    .endr
    MANY_STEP \kind, \m, 0
    MOVE_POINTERS adds, \kind, \m, 1
    cmp r0, mask
    bne 1b
    .set held, 0
.endm

/* A sum without a carry out. */
.macro TOP_PLANE kind, m
    .set u, 0
    .rept \m
    ADDENDS \kind, \m
    FETCH_B u
    .if has_y && (\kind != CARRY)
    .if \kind == ADD
    ldr mask, [r1, #u * SHARE]
    .else
    ldr mask, [r0, #u * SHARE]
    .endif
    eor b_v, b_v, mask
    .endif
    str b_v, [r0, #u * SHARE]
    END_SHARE_OF_CHAIN
    .unreq b_v
    .set u, u + 1
    .endr
.endm

.macro CHAIN_MANY name, kind, m
    .set parks, \m / 5
    BEGIN \name, r11, (parks*8*((\m+1)/2))
    CHAIN_ARGUMENTS \kind
    add lr, r0, r3, lsl #2
    str lr, [sp]
    FIRST_B \kind, \m
    .if parks
    PARKING_STEPS \kind, \m
    .else
    STEPS_IN_TURN \kind, \m
    .endif
    TOP_PLANE \kind, \m
    END \name, r11, (parks*8*((\m+1)/2))
.endm
