/* mqt_scale_and_round on Cortex-M4. Plantard's multiplication gives the centred value as it is. */
#include "backend.h"
#include "mqtesla_params.h"

#if MQT_HAS_SCALE_AND_ROUND == MQT_BY_M4 && !MQT_Q_IS_POW2
#include "function_m4.h"

#define PIECE 256
#define MODULUS_SCALE 12
#define TO_TOP (24 - MQT_D) /* puts [v]_M in the top byte */
#define BIAS (((1 << (MQT_D - 1)) - 1) << TO_TOP)

/* r0 rounded, r1 v, r2 the prime, r3 the bias, r4-r7 coefficients, r8 the end, r10-r11 the scale */
begin MQT_SET_SYMBOL(scale_and_round)
    push {r4-r8, r10, r11, lr}
    ldrd r10, r11, [r2, #MODULUS_SCALE]
    ldr r2, [r2]
    movw r3, #BIAS & 0xffff
    movt r3, #BIAS >> 16
    add r8, r0, #PIECE
1:
    .rept 2
    ldm r1, {r4-r7}
    .irp x, r4, r5, r6, r7
    smmulr r12, \x, r10
    mla r12, \x, r11, r12
    smmulr \x, r12, r2
    str \x, [r1], #4
    add \x, r3, \x, lsl #TO_TOP
    .endr
    pkhtb r4, r6, r4, asr #16
    pkhtb r5, r7, r5, asr #16
    and r5, r5, #0xff00ff00
    uxtab16 r4, r5, r4, ror #8
    str r4, [r0], #4
    .endr
    cmp r0, r8
    bne 1b
    pop {r4-r8, r10, r11, pc}
end MQT_SET_SYMBOL(scale_and_round)

#endif
