/*
 * The transforms of ntt.h on Cortex-M4. A scheme includes this assembly after its parameters.
 *
 * Plantard's multiplication ends in a rounded high product, which can also accumulate. So a forward
 * butterfly takes 4 instructions, and an inverse one 5, or 4 when it follows two multiplications.
 *
 * The assembler keeps a bound on each register, in the units of MQT_BOUND_*, and adds a reduction
 * only where a value could otherwise overflow. `bound` covers the whole array between passes.
 *
 *   r0   coefficients     r2-r5  four of them   r6-r11  the three roots of their block
 *   r1   the prime        r12    temporary      lr      the next roots, or the end of a block
 *
 * A pass of three layers holds eight coefficients in r2-r9, and one root at a time in r10, r11.
 */
#include "backend.h"

#if MQT_HAS_NTT == MQT_BY_M4
#include "function_m4.h"

/* clang-format off */

/* Offsets in an mqt_modulus, and in the stack frame. */
#define MODULUS_RECIPROCAL 4
#define MODULUS_MONTGOMERY 8
#define MODULUS_SCALE 12
#define MODULUS_TWIDDLES 20
#define FRAME_END 0
#define FRAME_RECIPROCAL 4
#define FRAME_ROOTS 8
#define FRAME_BYTES 12

#define HALF (MQT_BOUND_PRIME / 2)
#define ODD_LAYERS (MQT_NTT_LAYERS & 1)
#define NARROWEST_STRIDE (4 << ODD_LAYERS)
#define STRIDED_PASSES (MQT_NTT_LAYERS / 2 - 1)
#define UNROLL 4

/* ---- Bounds ---- */

.set has_reciprocal, 0 /* whether r12 holds it */

.macro assume_loaded registers:vararg
    .irp x, \registers
    .set bound_\x, bound
    .endr
.endm

.macro reduce_above limit, x
    .if bound_\x > \limit
    .if !has_reciprocal
    ldr r12, [sp, #FRAME_RECIPROCAL]
    .endif
    .set has_reciprocal, 0
    smmulr r12, \x, r12
    mls \x, r12, r1, \x
    .set bound_\x, MQT_BOUND_REDUCED
    .endif
.endm

/* Brings results within `output_limit`, and notes the largest for the next pass. */
.macro settle registers:vararg
    .irp x, \registers
    reduce_above output_limit, \x
    .if bound_\x > next_bound
    .set next_bound, bound_\x
    .endif
    .endr
.endm

/* ---- Butterflies ---- */

/* out = the fractional part of x * root / prime */
.macro fraction out, x, low, high
    smmulr \out, \x, \low
    mla \out, \x, \high, \out
.endm

.macro multiply x, low, high
    fraction r12, \x, \low, \high
    smmulr \x, r12, r1
    .set bound_\x, HALF
.endm

/* (a, b) = (a + root * b, a - root * b) */
.macro forward_butterfly a, b, low, high
    reduce_above (MQT_BOUND_INT32-HALF), \a
    fraction r12, \b, \low, \high
    smmlsr \b, r12, r1, \a
    rsb \a, \b, \a, lsl #1
    .set bound_\a, bound_\a + HALF
    .set bound_\b, bound_\a
.endm

/* (a, b) = (a + b, b - a) */
.macro sum_difference a, b
    .if bound_\a + bound_\b > MQT_BOUND_INT32
    reduce_above (MQT_BOUND_INT32/2), \a
    reduce_above (MQT_BOUND_INT32-bound_\a), \b
    .endif
    subs \b, \b, \a
    add \a, \b, \a, lsl #1
    .set bound_\a, bound_\a + bound_\b
    .set bound_\b, bound_\a
.endm

.macro inverse_butterfly a, b, low, high
    sum_difference \a, \b
    multiply \b, \low, \high
.endm

/* Half an inverse butterfly on (root * a, b): a = their sum, r12 = their difference. */
.macro multiply_sum_difference a, b, low, high
    fraction r12, \a, \low, \high
    smmlsr r12, r12, r1, \b
    rsb \a, r12, \b, lsl #1
    .set bound_\a, bound_\b + HALF
.endm

/* The second half: b = root * r12 */
.macro multiply_difference b, low, high
    fraction \b, r12, \low, \high
    smmulr \b, \b, r1
    .set bound_\b, HALF
.endm

/* ---- Two layers on r2-r5. The inverse takes its roots from the mirror block. ---- */

.macro forward_roots
    ldm lr!, {r6-r11}
.endm

.macro forward_4
    assume_loaded r2, r3, r4, r5
    forward_butterfly r2, r4, r6, r7
    forward_butterfly r3, r5, r6, r7
    forward_butterfly r2, r3, r8, r9
    forward_butterfly r4, r5, r10, r11
    settle r2, r3, r4, r5
.endm

.macro inverse_roots
    ldmdb lr!, {r6-r11}
.endm

.macro inverse_4
    assume_loaded r2, r3, r4, r5
    .if 4 * bound > output_limit /* a reduction is coming, and this load is cheaper after others */
    ldr r12, [sp, #FRAME_RECIPROCAL]
    .set has_reciprocal, 1
    .endif
    sum_difference r2, r3
    sum_difference r4, r5
    sum_difference r2, r4
    settle r2
    .set has_reciprocal, 0
    multiply r4, r6, r7
    multiply r5, r8, r9
    multiply_sum_difference r3, r5, r10, r11
    multiply_difference r5, r6, r7
    settle r3, r4, r5
.endm

/* ---- Three layers on r2-r9 ---- */

.macro forward_8
    assume_loaded r2, r3, r4, r5, r6, r7, r8, r9
    ldm lr!, {r10, r11}
    forward_butterfly r2, r6, r10, r11
    forward_butterfly r3, r7, r10, r11
    forward_butterfly r4, r8, r10, r11
    forward_butterfly r5, r9, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r2, r4, r10, r11
    forward_butterfly r3, r5, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r6, r8, r10, r11
    forward_butterfly r7, r9, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r2, r3, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r4, r5, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r6, r7, r10, r11
    ldm lr!, {r10, r11}
    forward_butterfly r8, r9, r10, r11
.endm

.macro load_root index
    ldrd r10, r11, [lr, #8 * \index]
.endm

/* Two layers of one half of the block; the numbers say which roots. */
.macro inverse_half a, b, c, d, root_ab, root_cd, root
    sum_difference \a, \b
    load_root \root_cd
    inverse_butterfly \c, \d, r10, r11
    load_root \root_ab
    multiply_sum_difference \b, \d, r10, r11
    load_root \root
    multiply_difference \d, r10, r11
    inverse_butterfly \a, \c, r10, r11
.endm

.macro inverse_8
    assume_loaded r2, r3, r4, r5, r6, r7, r8, r9
    inverse_half r2, r3, r4, r5, -1, -2, -5
    inverse_half r6, r7, r8, r9, -3, -4, -6
    ldrd r10, r11, [lr, #-8 * 7]!
    inverse_butterfly r2, r6, r10, r11
    inverse_butterfly r3, r7, r10, r11
    inverse_butterfly r4, r8, r10, r11
    inverse_butterfly r5, r9, r10, r11
    settle r2, r3, r4, r5, r6, r7, r8, r9
.endm

/* ---- Passes ---- */

/* Loads or stores r2-r5, `stride` coefficients apart. An offset reaches only 4 KiB. */
.macro column operation
    .if 12 * stride < 4096
    \operation r5, [r0, #12 * stride]
    \operation r4, [r0, #8 * stride]
    .else
    add r12, r0, #8 * stride
    \operation r5, [r12, #4 * stride]
    \operation r4, [r12]
    .endif
    \operation r3, [r0, #4 * stride]
.endm

.macro loop_to_end label
    ldr r12, [sp, #FRAME_END]
    cmp r0, r12
    bne \label
.endm

.macro close_pass
    loop_to_end 1b
    sub r0, r0, #4 * MQT_NTT_N
    .set bound, next_bound
    .set next_bound, 0
.endm

.macro strided_pass direction
1:  \direction\()_roots
    .if stride > UNROLL
    str lr, [sp, #FRAME_ROOTS]
    add lr, r0, #4 * stride
    .endif
2:
    .rept UNROLL
    column ldr
    ldr r2, [r0]
    \direction\()_4
    column str
    str r2, [r0], #4
    .endr
    .if stride > UNROLL
    cmp r0, lr
    bne 2b
    ldr lr, [sp, #FRAME_ROOTS]
    .endif
    add r0, r0, #12 * stride
    close_pass
.endm

/* The narrowest layers, whose blocks are neighbouring coefficients. */
.macro adjacent_pass direction
1:
    .if ODD_LAYERS
    .rept UNROLL / 2
    ldm r0, {r2-r9}
    \direction\()_8
    stm r0!, {r2-r9}
    .endr
    .else
    .rept UNROLL
    ldm r0, {r2-r5}
    \direction\()_roots
    \direction\()_4
    stm r0!, {r2-r5}
    .endr
    .endif
    close_pass
.endm

/* Saves registers, and notes where the array at r0 ends. */
.macro enter
    push {r4-r11, lr}
    sub sp, #FRAME_BYTES
    add r12, r0, #4 * MQT_NTT_N
    str r12, [sp, #FRAME_END]
.endm

.macro enter_transform input_bound
    enter
    ldr r12, [r1, #MODULUS_RECIPROCAL]
    str r12, [sp, #FRAME_RECIPROCAL]
    add lr, r1, #MODULUS_TWIDDLES
    ldr r1, [r1]
    .set bound, \input_bound
    .set next_bound, 0
.endm

.macro leave
    add sp, #FRAME_BYTES
    pop {r4-r11, pc}
.endm

begin MQT_NTT_SYMBOL(ntt_forward)
    enter_transform MQT_BOUND_OPERAND
    .set output_limit, MQT_BOUND_INT32
    .set stride, MQT_NTT_N / 4
    .rept STRIDED_PASSES
    strided_pass forward
    .set stride, stride / 4
    .endr
    adjacent_pass forward
    leave
end MQT_NTT_SYMBOL(ntt_forward)

/* A pass quadruples one value in four: reducing it then spares all four in the next pass. */
begin MQT_NTT_SYMBOL(ntt_inverse)
    enter_transform MQT_BOUND_PRODUCT
    add lr, lr, #8 * MQT_NTT_N
    sub lr, lr, #8
    .set output_limit, MQT_BOUND_INT32 / 4
    adjacent_pass inverse
    .set stride, NARROWEST_STRIDE
    .rept STRIDED_PASSES
    .if stride == MQT_NTT_N / 4
    .set output_limit, MQT_BOUND_INT32
    .endif
    strided_pass inverse
    .set stride, stride * 4
    .endr
    leave
end MQT_NTT_SYMBOL(ntt_inverse)

/* x = x * a / 2^32; r3 is the prime and lr its Montgomery constant. */
.macro montgomery x, a
    smull \a, \x, \x, \a
    mul r12, \a, lr
    smlal \a, \x, r12, r3
.endm

begin MQT_NTT_SYMBOL(ntt_multiply)
    enter
    ldr lr, [r3, #MODULUS_MONTGOMERY]
    ldr r3, [r3]
1:
    .rept 2 * UNROLL
    ldm r1!, {r4-r7}
    ldm r2!, {r8-r11}
    montgomery r4, r8
    montgomery r5, r9
    montgomery r6, r10
    montgomery r7, r11
    stm r0!, {r4-r7}
    .endr
    loop_to_end 1b
    leave
end MQT_NTT_SYMBOL(ntt_multiply)

/* r10 and r11 hold the scale, and lr the 1 that makes the fraction's error positive. */
begin MQT_NTT_SYMBOL(ntt_scale)
    enter
    ldrd r10, r11, [r1, #MODULUS_SCALE]
    ldr r1, [r1]
    mov lr, #1
1:
    .rept UNROLL / 2
    ldm r0, {r2-r9}
    .irp x, r2, r3, r4, r5, r6, r7, r8, r9
    smmlar r12, \x, r10, lr
    mla r12, \x, r11, r12
    umull r12, \x, r12, r1
    .endr
    stm r0!, {r2-r9}
    .endr
    loop_to_end 1b
    leave
end MQT_NTT_SYMBOL(ntt_scale)

#endif
