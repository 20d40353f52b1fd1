/*
 * The kernels of kernels.h for Cortex-M4.
 *
 * They are written so that no transition tells more than one probe would: not in a register, a
 * memory cell or a latch of the pipeline, and not on the data bus, whether loads and stores share
 * it or have one each. docs/leakage.md has the models; run `mqtesla probe --model strict` after any
 * change, also of the order of two operands.
 *
 * Public words clear: loading from [sp] a register and the load bus, storing there the store bus,
 * and BREAK the ALU's latches. No share goes through the shifter or the FPU. Each kernel expects
 * clear buses and latches, and leaves them so.
 */
#include "backend.h"
#include "shares.h"

#if MQT_HAS_GADGET_KERNELS == MQT_BY_M4
    .syntax unified
    .thumb

    .set SHARE, 4 * MQT_MAX_PLANES      /* bytes from one share to the next */
    .set ADD, 0                         /* the three kinds of carry chain */
    .set MERGE, 1
    .set CARRY, 2

.macro BREAK
    cmp r0, r3
.endm

/* Opens a kernel that saves r4 to `last`, with two zero words at [sp] and `scratch` bytes above. */
.macro BEGIN name, last, scratch=0
    .section .text.\name, MQT_CODE, %progbits
    .type \name, %function
    .balign 4
\name:
    push {r4-\last, lr}
    .if \scratch
    sub sp, #\scratch
    .endif
    mov r12, #0
    strd r12, r12, [sp, #-8]!
.endm

.macro END name, last, scratch=0
    .set offset, 8
    .rept \scratch / 4
    str r12, [sp, #offset]
    .set offset, offset + 4
    .endr
    BREAK
    add sp, #8 + \scratch
    pop {r4-\last, pc}
    .size \name, . - \name
.endm

/* Loads the mask of the pair of shares (u, v). */
.macro LOAD_MASK reg, masks, skipped=0
    .if u < v
    ldr \reg, [\masks, #4 * (MQT_PAIRS(v) + u + \skipped)]
    .else
    ldr \reg, [\masks, #4 * (MQT_PAIRS(u) + v + \skipped)]
    .endif
.endm

/* Sets has_x and has_y: whether share u of each addend exists, or is a padding zero. */
.macro ADDENDS kind, m
    .set has_x, (\kind != MERGE) || (u < \m / 2)
    .set has_y, (\kind == ADD) || ((\kind == MERGE) && (u >= \m / 2)) || ((\kind == CARRY) && (u == 0))
.endm

/* Brings each kind to r2 masks, r3 steps. A carry out is the sum of a top plane of zeros. */
.macro CHAIN_ARGUMENTS kind
    .if \kind == ADD
    subs r3, #1
    .elseif \kind == MERGE
    subs r3, r2, #1
    mov r2, r1
    .else
    add lr, r0, r3, lsl #2
    .set u, 0
    .rept MQT_SHARES
    str r12, [lr, #u * SHARE]
    .set u, u + 1
    .endr
    .endif
.endm

#include "kernels_chains_m4.h"
#include "kernels_many_m4.h"
#include "kernels_two_m4.h"

.macro CHAIN name, kind, m
    .if \m == 2
    CHAIN_TWO \name, \kind
    .else
    CHAIN_MANY \name, \kind, \m
    .endif
.endm

    .global MQT_ORDER_SYMBOL(kernel_and), MQT_ORDER_SYMBOL(kernel_carry), MQT_ORDER_SYMBOL(add_kernels), MQT_ORDER_SYMBOL(merge_kernels)
    .global MQT_ORDER_SYMBOL(kernel_refresh), MQT_ORDER_SYMBOL(kernel_refresh16), MQT_ORDER_SYMBOL(kernel_unmask)

    .if MQT_SHARES == 2
    AND_TWO MQT_ORDER_SYMBOL(kernel_and)
    UNMASK_TWO MQT_ORDER_SYMBOL(kernel_unmask)
    REFRESH_TWO MQT_ORDER_SYMBOL(kernel_refresh), eor, eor
    REFRESH_TWO MQT_ORDER_SYMBOL(kernel_refresh16), uadd16, usub16
    .else
    AND_MANY MQT_ORDER_SYMBOL(kernel_and)
    UNMASK_MANY MQT_ORDER_SYMBOL(kernel_unmask)
    REFRESH_MANY MQT_ORDER_SYMBOL(kernel_refresh), eors, eors
    REFRESH_MANY MQT_ORDER_SYMBOL(kernel_refresh16), uadd16, usub16
    .endif
    CHAIN MQT_ORDER_SYMBOL(kernel_carry), CARRY, (MQT_ORDER+1)

/* One chain for each share count, and the table of them. */
.macro CHAIN_TABLE table, prefix, kind
    .irp count, 2, 3, 4, 5, 6, 7, 8
    .if \count <= MQT_SHARES
    CHAIN \prefix\count, \kind, \count
    .endif
    .endr
    address_section \table
    .type \table, %object
    .balign 4
\table:
    .irp count, 2, 3, 4, 5, 6, 7, 8
    .if \count <= MQT_SHARES
    .word \prefix\count
    .endif
    .endr
    .size \table, . - \table
.endm

    CHAIN_TABLE MQT_ORDER_SYMBOL(add_kernels), mqt_kernel_add, ADD
    CHAIN_TABLE MQT_ORDER_SYMBOL(merge_kernels), mqt_kernel_merge, MERGE

#endif
