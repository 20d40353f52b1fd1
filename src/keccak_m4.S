/*
 * Keccak-f[1600] on bit-interleaved lanes. Generated from tools/keccak_m4.py.
 *
 * Rho costs nothing: a word is stored with its rotation still owed, and the barrel shifter pays
 * when the word is next used (Adomnicai, eprint 2023/773).
 * Rounds go back and forth between two copies on the stack. Chi adds each word to the next
 * round's parities as it stores it, so a round reads the state only once.
 *
 * The registers hold five parities, five words of a row, one result and three of theta's ten
 * words D.
 */
#include "backend.h"

#if MQT_HAS_KECCAK == MQT_BY_M4
    .syntax unified
    .thumb

    .equ CONSTANTS, 0               @ the frame: the next round constant, and their end
    .equ PARITIES, 8                @ of the half that a round does first
    .equ SPILLS, 28                 @ words D that have no register
    .equ PING, SPILLS + 40
    .equ PONG, PING + 200
    .equ FRAME, PONG + 204          @ above it, the pointer to the state

    .macro round from, to, constant
    ldr r0, [sp, #PARITIES + 0]
    ldr r1, [sp, #PARITIES + 4]
    ldr r2, [sp, #PARITIES + 8]
    ldr r3, [sp, #PARITIES + 12]
    ldr r4, [sp, #PARITIES + 16]
    eor lr, r4, r9, ror #22
    str lr, [sp, #SPILLS + 20]
    eor r7, r3, r9, ror #22
    str r7, [sp, #SPILLS + 28]
    eor r6, r8, r3, ror #1
    str r6, [sp, #SPILLS + 36]
    eor r5, r8, r2, ror #12
    str r5, [sp, #SPILLS + 4]
    eor r3, r2, r12, ror #9
    str r3, [sp, #SPILLS + 32]
    eor r2, r12, r1
    str r2, [sp, #SPILLS + 12]
    eor r1, r11, r1, ror #23
    str r1, [sp, #SPILLS + 0]
    eor r12, r0, r11
    str r12, [sp, #SPILLS + 24]
    eor r0, r0, r10, ror #26
    str r0, [sp, #SPILLS + 16]
    eor r4, r4, r10, ror #28
    str r4, [sp, #SPILLS + 8]
    @ row 0, even bits
    ldr r8, [sp, #CONSTANTS]
    ldr r9, [sp, #\from + 0]
    ldr r10, [sp, #\from + 48]
    ldr r11, [sp, #\from + 100]
    ldr r1, [sp, #\from + 148]
    ldr r5, [sp, #\from + 192]
    ldr r8, [r8, #\constant + 0]
    eor r9, r9, lr, ror #31
    eor r10, r0, r10, ror #21
    eor r11, r7, r11, ror #15
    eor r1, r1, r4, ror #13
    eor r5, r6, r5
    bic r4, r11, r10
    eor r4, r9, r4, ror #10
    eor r8, r4, r8
    str r8, [sp, #\to + 0]
    bic r4, r1, r11, ror #3
    eor r4, r10, r4, ror #29
    str r4, [sp, #\to + 8]
    bic r2, r5, r1, ror #15
    eor r11, r2, r11, ror #18
    str r11, [sp, #\to + 16]
    bic r2, r9, r5, ror #24
    eor r1, r2, r1, ror #7
    str r1, [sp, #\to + 24]
    bic r9, r10, r9, ror #22
    eor r9, r5, r9, ror #18
    str r9, [sp, #\to + 32]
    @ row 3, even bits
    ldr r10, [sp, #\from + 140]
    ldr r2, [sp, #\from + 88]
    ldr r5, [sp, #\from + 40]
    eor r10, r10, r7, ror #5
    eor r2, r0, r2, ror #27
    eor r5, r5, lr, ror #13
    ldr r0, [sp, #\from + 36]
    ldr lr, [sp, #\from + 184]
    eor r0, r12, r0, ror #25
    eor lr, lr, r3, ror #15
    bic r12, r2, r5, ror #5
    eor r12, r0, r12, ror #9
    str r12, [sp, #\to + 120]
    eor r8, r8, r12, ror #18
    bic r12, r10, r2, ror #8
    eor r12, r5, r12, ror #19
    str r12, [sp, #\to + 128]
    eor r12, r4, r12, ror #22
    bic r4, lr, r10, ror #18
    eor r2, r2, r4, ror #6
    str r2, [sp, #\to + 136]
    eor r11, r2, r11, ror #29
    bic r4, r0, lr, ror #15
    eor r10, r4, r10, ror #1
    str r10, [sp, #\to + 144]
    eor r10, r1, r10, ror #18
    bic r5, r5, r0, ror #18
    eor r0, r5, lr, ror #1
    str r0, [sp, #\to + 152]
    eor r9, r9, r0, ror #8
    @ row 1, even bits
    ldr r0, [sp, #\from + 24]
    ldr r1, [sp, #\from + 180]
    ldr r2, [sp, #\from + 72]
    eor lr, r0, r3, ror #12
    eor r5, r1, r7, ror #20
    eor r4, r6, r2, ror #22
    ldr r0, [sp, #\from + 84]
    ldr r1, [sp, #SPILLS + 12]
    ldr r2, [sp, #\from + 132]
    ldr r7, [sp, #SPILLS + 4]
    eor r0, r0, r1, ror #22
    eor r2, r7, r2
    bic r3, r0, r4, ror #23
    eor r3, lr, r3, ror #12
    str r3, [sp, #\to + 40]
    eor r8, r8, r3, ror #18
    bic r3, r2, r0, ror #21
    eor r3, r4, r3, ror #20
    str r3, [sp, #\to + 48]
    eor r12, r3, r12, ror #21
    bic r3, r5, r2, ror #28
    eor r0, r0, r3, ror #15
    str r0, [sp, #\to + 56]
    eor r11, r11, r0, ror #3
    bic r3, lr, r5, ror #27
    eor r0, r3, r2, ror #23
    str r0, [sp, #\to + 64]
    eor r10, r10, r0, ror #18
    bic lr, r4, lr, ror #29
    eor r0, lr, r5, ror #24
    str r0, [sp, #\to + 72]
    eor r9, r9, r0, ror #29
    @ row 2, even bits
    ldr r0, [sp, #\from + 12]
    ldr r2, [sp, #\from + 152]
    ldr r3, [sp, #\from + 160]
    ldr r4, [sp, #SPILLS + 20]
    eor lr, r7, r0, ror #10
    eor r5, r6, r2, ror #1
    eor r3, r3, r4, ror #19
    ldr r0, [sp, #\from + 108]
    ldr r2, [sp, #SPILLS + 8]
    ldr r6, [sp, #\from + 56]
    ldr r4, [sp, #SPILLS + 0]
    eor r0, r0, r2, ror #3
    eor r6, r4, r6, ror #31
    bic r7, r0, r6, ror #13
    eor r7, lr, r7, ror #16
    str r7, [sp, #\to + 80]
    eor r8, r8, r7, ror #31
    bic r7, r5, r0, ror #20
    eor r7, r7, r6, ror #1
    str r7, [sp, #\to + 88]
    eor r12, r12, r7, ror #6
    bic r7, r3, r5, ror #24
    eor r0, r0, r7, ror #20
    str r0, [sp, #\to + 96]
    eor r11, r11, r0, ror #20
    bic r7, lr, r3, ror #4
    eor r0, r5, r7, ror #4
    str r0, [sp, #\to + 104]
    eor r10, r10, r0, ror #27
    bic lr, r6, lr, ror #3
    eor r0, r3, lr, ror #25
    str r0, [sp, #\to + 112]
    eor r9, r9, r0, ror #11
    @ row 4, even bits
    ldr r0, [sp, #\from + 16]
    ldr r3, [sp, #\from + 68]
    ldr r5, [sp, #\from + 124]
    eor lr, r0, r4, ror #7
    eor r7, r3, r2, ror #13
    eor r6, r5, r1, ror #4
    ldr r0, [sp, #\from + 116]
    ldr r3, [sp, #SPILLS + 24]
    ldr r5, [sp, #\from + 168]
    ldr r2, [sp, #SPILLS + 16]
    eor r0, r3, r0, ror #3
    eor r5, r2, r5, ror #22
    bic r2, r0, r7, ror #10
    eor r2, r2, lr, ror #13
    str r2, [sp, #\to + 160]
    eor r8, r8, r2, ror #12
    str r8, [sp, #PARITIES + 0]
    bic r8, r6, r0, ror #15
    eor r8, r7, r8, ror #7
    str r8, [sp, #\to + 168]
    eor r8, r8, r12, ror #31
    str r8, [sp, #PARITIES + 4]
    bic r8, r5, r6, ror #30
    eor r8, r0, r8, ror #19
    str r8, [sp, #\to + 176]
    eor r8, r8, r11, ror #15
    str r8, [sp, #PARITIES + 8]
    bic r8, lr, r5, ror #6
    eor r8, r6, r8, ror #28
    str r8, [sp, #\to + 184]
    eor r8, r10, r8, ror #29
    str r8, [sp, #PARITIES + 12]
    bic r8, r7, lr, ror #3
    eor r8, r5, r8, ror #23
    str r8, [sp, #\to + 192]
    eor r8, r8, r9, ror #25
    str r8, [sp, #PARITIES + 16]
    @ row 0, odd bits
    ldr r8, [sp, #CONSTANTS]
    ldr r9, [sp, #\from + 196]
    ldr r10, [sp, #\from + 4]
    ldr r11, [sp, #\from + 96]
    ldr r12, [sp, #\from + 52]
    ldr r0, [sp, #SPILLS + 4]
    ldr r2, [sp, #\from + 144]
    ldr r5, [sp, #SPILLS + 32]
    ldr r8, [r8, #\constant + 4]
    eor lr, r3, r9, ror #31
    eor r7, r10, r1, ror #22
    eor r10, r4, r11, ror #16
    eor r12, r0, r12, ror #22
    eor r11, r2, r5, ror #26
    bic r9, r10, r12
    eor r9, r7, r9, ror #10
    eor r8, r9, r8
    str r8, [sp, #\to + 4]
    bic r9, r11, r10, ror #2
    eor r9, r12, r9, ror #30
    str r9, [sp, #\to + 12]
    bic r6, lr, r11, ror #15
    eor r10, r6, r10, ror #17
    str r10, [sp, #\to + 20]
    bic r6, r7, lr, ror #25
    eor r11, r6, r11, ror #8
    str r11, [sp, #\to + 28]
    bic r12, r12, r7, ror #22
    eor r12, lr, r12, ror #17
    str r12, [sp, #\to + 36]
    @ row 2, odd bits
    ldr r2, [sp, #\from + 104]
    ldr r6, [sp, #\from + 164]
    ldr r7, [sp, #\from + 156]
    eor lr, r2, r5, ror #17
    eor r6, r6, r1, ror #10
    eor r7, r3, r7
    ldr r2, [sp, #\from + 8]
    ldr r3, [sp, #SPILLS + 16]
    ldr r4, [sp, #\from + 60]
    ldr r1, [sp, #SPILLS + 28]
    eor r2, r3, r2, ror #10
    eor r4, r1, r4, ror #30
    bic r3, lr, r4, ror #14
    eor r3, r2, r3, ror #15
    str r3, [sp, #\to + 84]
    eor r8, r8, r3
    bic r3, r7, lr, ror #19
    eor r3, r3, r4, ror #1
    str r3, [sp, #\to + 92]
    eor r9, r9, r3, ror #18
    bic r3, r6, r7, ror #25
    eor r3, lr, r3, ror #20
    str r3, [sp, #\to + 100]
    eor r10, r10, r3, ror #22
    bic lr, r2, r6, ror #3
    eor r3, r7, lr, ror #4
    str r3, [sp, #\to + 108]
    eor r11, r11, r3, ror #28
    bic lr, r4, r2, ror #3
    eor r2, r6, lr, ror #26
    str r2, [sp, #\to + 116]
    eor r12, r12, r2, ror #10
    @ row 4, odd bits
    ldr r2, [sp, #\from + 20]
    ldr r3, [sp, #\from + 64]
    ldr r4, [sp, #\from + 172]
    eor lr, r2, r1, ror #7
    eor r7, r3, r5, ror #26
    eor r6, r0, r4, ror #23
    ldr r1, [sp, #\from + 120]
    ldr r2, [sp, #SPILLS + 20]
    ldr r3, [sp, #\from + 112]
    ldr r4, [sp, #SPILLS + 36]
    eor r5, r1, r2, ror #13
    eor r3, r4, r3, ror #4
    bic r1, r3, r7, ror #11
    eor r1, r1, lr, ror #14
    str r1, [sp, #\to + 164]
    eor r8, r8, r1, ror #12
    bic r1, r5, r3, ror #14
    eor r1, r7, r1, ror #7
    str r1, [sp, #\to + 172]
    eor r9, r9, r1, ror #13
    bic r1, r6, r5, ror #31
    eor r1, r3, r1, ror #19
    str r1, [sp, #\to + 180]
    eor r10, r1, r10, ror #13
    bic r3, lr, r6, ror #5
    eor r1, r5, r3, ror #28
    str r1, [sp, #\to + 188]
    eor r11, r11, r1, ror #30
    bic lr, r7, lr, ror #3
    eor r1, r6, lr, ror #24
    str r1, [sp, #\to + 196]
    eor r12, r1, r12, ror #26
    @ row 3, odd bits
    ldr r1, [sp, #\from + 32]
    ldr r3, [sp, #\from + 92]
    ldr r5, [sp, #\from + 44]
    ldr r6, [sp, #SPILLS + 12]
    eor lr, r4, r1, ror #25
    eor r7, r0, r3, ror #28
    eor r6, r5, r6, ror #4
    ldr r0, [sp, #\from + 136]
    ldr r1, [sp, #SPILLS + 0]
    ldr r3, [sp, #\from + 188]
    ldr r4, [sp, #SPILLS + 8]
    eor r5, r0, r1, ror #4
    eor r3, r3, r4, ror #1
    bic r0, r7, r6, ror #5
    eor r0, lr, r0, ror #9
    str r0, [sp, #\to + 124]
    eor r8, r8, r0, ror #18
    bic r0, r5, r7, ror #7
    eor r0, r6, r0, ror #20
    str r0, [sp, #\to + 132]
    eor r9, r0, r9, ror #10
    bic r0, r3, r5, ror #18
    eor r0, r7, r0, ror #7
    str r0, [sp, #\to + 140]
    eor r10, r0, r10, ror #17
    bic r7, lr, r3, ror #16
    eor r0, r7, r5, ror #2
    str r0, [sp, #\to + 148]
    eor r11, r11, r0, ror #18
    bic lr, r6, lr, ror #18
    eor r0, lr, r3, ror #2
    str r0, [sp, #\to + 156]
    eor r12, r12, r0, ror #1
    @ row 1, odd bits
    ldr r0, [sp, #\from + 28]
    ldr r3, [sp, #\from + 176]
    ldr r5, [sp, #\from + 80]
    eor lr, r0, r4, ror #31
    eor r7, r3, r1, ror #19
    eor r6, r5, r2
    ldr r0, [sp, #\from + 128]
    ldr r1, [sp, #SPILLS + 16]
    ldr r2, [sp, #\from + 76]
    ldr r3, [sp, #SPILLS + 24]
    eor r5, r1, r0
    eor r4, r3, r2, ror #22
    bic r3, r6, r4, ror #24
    eor r0, lr, r3, ror #12
    str r0, [sp, #\to + 44]
    eor r8, r8, r0, ror #18
    bic r3, r5, r6, ror #20
    eor r0, r4, r3, ror #20
    str r0, [sp, #\to + 52]
    eor r9, r0, r9, ror #10
    bic r3, r7, r5, ror #28
    eor r0, r6, r3, ror #16
    str r0, [sp, #\to + 60]
    eor r10, r10, r0, ror #3
    bic r6, lr, r7, ror #28
    eor r0, r6, r5, ror #24
    str r0, [sp, #\to + 68]
    eor r11, r11, r0, ror #18
    bic lr, r4, lr, ror #28
    eor r0, lr, r7, ror #24
    str r0, [sp, #\to + 76]
    eor r12, r0, r12, ror #9
    .endm

    .section .rodata.mqt_keccak_permute, "a", %progbits
    .balign 4
round_constants:
    .quad 0x0000000000000001
    .quad 0x0000008900000000
    .quad 0x8000008b00000000
    .quad 0x8000808000000000
    .quad 0x0000008b00000001
    .quad 0x0000800000000001
    .quad 0x8000808800000001
    .quad 0x8000008200000001
    .quad 0x0000000b00000000
    .quad 0x0000000a00000000
    .quad 0x0000808200000001
    .quad 0x0000800300000000
    .quad 0x0000808b00000001
    .quad 0x8000000b00000001
    .quad 0x8000008a00000001
    .quad 0x8000008100000001
    .quad 0x8000008100000000
    .quad 0x8000000800000000
    .quad 0x0000008300000000
    .quad 0x8000800300000000
    .quad 0x8000808800000001
    .quad 0x8000008800000000
    .quad 0x0000800000000001
    .quad 0x8000808200000000

    .section .text.mqt_keccak_permute, MQT_CODE, %progbits
    .balign 4
    .global mqt_keccak_permute
    .type mqt_keccak_permute, %function
mqt_keccak_permute:
    push {r0, r4-r11, lr}
    sub sp, #FRAME
    load_address r1, round_constants
    add r2, r1, #24 * 8
    strd r1, r2, [sp, #CONSTANTS]
    ldr r8, [r0, #0]
    ldr r9, [r0, #8]
    ldr r10, [r0, #16]
    ldr r11, [r0, #24]
    ldr r12, [r0, #32]
    mov r8, r8
    str r8, [sp, #PING + 0]
    ror r9, r9, #22
    str r9, [sp, #PING + 8]
    ror r10, r10, #8
    str r10, [sp, #PING + 16]
    mov r11, r11
    str r11, [sp, #PING + 24]
    ror r12, r12, #8
    str r12, [sp, #PING + 32]
    ldr r1, [r0, #120]
    ldr r2, [r0, #128]
    ldr r3, [r0, #136]
    ldr r4, [r0, #144]
    ldr r5, [r0, #152]
    ror r1, r1, #14
    str r1, [sp, #PING + 120]
    eor r8, r8, r1, ror #18
    mov r1, r2
    str r1, [sp, #PING + 128]
    eor r9, r9, r1, ror #22
    ror r1, r3, #5
    str r1, [sp, #PING + 136]
    eor r10, r1, r10, ror #29
    ror r1, r4, #14
    str r1, [sp, #PING + 144]
    eor r11, r11, r1, ror #18
    mov r1, r5
    str r1, [sp, #PING + 152]
    eor r12, r12, r1, ror #8
    ldr r1, [r0, #40]
    ldr r2, [r0, #48]
    ldr r3, [r0, #56]
    ldr r4, [r0, #64]
    ldr r5, [r0, #72]
    ror r1, r1, #14
    str r1, [sp, #PING + 40]
    eor r8, r8, r1, ror #18
    ror r1, r2, #11
    str r1, [sp, #PING + 48]
    eor r9, r1, r9, ror #21
    ror r1, r3, #2
    str r1, [sp, #PING + 56]
    eor r10, r10, r1, ror #3
    ror r1, r4, #14
    str r1, [sp, #PING + 64]
    eor r11, r11, r1, ror #18
    ror r1, r5, #11
    str r1, [sp, #PING + 72]
    eor r12, r12, r1, ror #29
    ldr r1, [r0, #80]
    ldr r2, [r0, #88]
    ldr r3, [r0, #96]
    ldr r4, [r0, #104]
    ldr r5, [r0, #112]
    ror r1, r1, #1
    str r1, [sp, #PING + 80]
    eor r8, r8, r1, ror #31
    ror r1, r2, #5
    str r1, [sp, #PING + 88]
    eor r9, r9, r1, ror #6
    ror r1, r3, #17
    str r1, [sp, #PING + 96]
    eor r10, r10, r1, ror #20
    ror r1, r4, #5
    str r1, [sp, #PING + 104]
    eor r11, r11, r1, ror #27
    ror r1, r5, #29
    str r1, [sp, #PING + 112]
    eor r12, r12, r1, ror #11
    ldr r1, [r0, #160]
    ldr r2, [r0, #168]
    ldr r3, [r0, #176]
    ldr r4, [r0, #184]
    ldr r5, [r0, #192]
    ror r1, r1, #20
    str r1, [sp, #PING + 160]
    eor r8, r8, r1, ror #12
    str r8, [sp, #PARITIES + 0]
    ror r8, r2, #10
    str r8, [sp, #PING + 168]
    eor r8, r8, r9, ror #31
    str r8, [sp, #PARITIES + 4]
    ror r8, r3, #20
    str r8, [sp, #PING + 176]
    eor r8, r8, r10, ror #15
    str r8, [sp, #PARITIES + 8]
    ror r8, r4, #3
    str r8, [sp, #PING + 184]
    eor r8, r11, r8, ror #29
    str r8, [sp, #PARITIES + 12]
    ror r8, r5, #1
    str r8, [sp, #PING + 192]
    eor r8, r8, r12, ror #25
    str r8, [sp, #PARITIES + 16]
    ldr r8, [r0, #4]
    ldr r9, [r0, #12]
    ldr r10, [r0, #20]
    ldr r11, [r0, #28]
    ldr r12, [r0, #36]
    mov r8, r8
    str r8, [sp, #PING + 4]
    ror r9, r9, #22
    str r9, [sp, #PING + 12]
    ror r10, r10, #7
    str r10, [sp, #PING + 20]
    mov r11, r11
    str r11, [sp, #PING + 28]
    ror r12, r12, #7
    str r12, [sp, #PING + 36]
    ldr r1, [r0, #84]
    ldr r2, [r0, #92]
    ldr r3, [r0, #100]
    ldr r4, [r0, #108]
    ldr r5, [r0, #116]
    mov r1, r1
    str r1, [sp, #PING + 84]
    eor r8, r8, r1
    ror r1, r2, #4
    str r1, [sp, #PING + 92]
    eor r9, r9, r1, ror #18
    ror r1, r3, #17
    str r1, [sp, #PING + 100]
    eor r10, r10, r1, ror #22
    ror r1, r4, #4
    str r1, [sp, #PING + 108]
    eor r11, r11, r1, ror #28
    ror r1, r5, #29
    str r1, [sp, #PING + 116]
    eor r12, r12, r1, ror #10
    ldr r1, [r0, #164]
    ldr r2, [r0, #172]
    ldr r3, [r0, #180]
    ldr r4, [r0, #188]
    ldr r5, [r0, #196]
    ror r1, r1, #20
    str r1, [sp, #PING + 164]
    eor r8, r8, r1, ror #12
    ror r1, r2, #9
    str r1, [sp, #PING + 172]
    eor r9, r9, r1, ror #13
    ror r1, r3, #20
    str r1, [sp, #PING + 180]
    eor r10, r1, r10, ror #13
    ror r1, r4, #2
    str r1, [sp, #PING + 188]
    eor r11, r11, r1, ror #30
    ror r1, r5, #1
    str r1, [sp, #PING + 196]
    eor r12, r1, r12, ror #26
    ldr r1, [r0, #124]
    ldr r2, [r0, #132]
    ldr r3, [r0, #140]
    ldr r4, [r0, #148]
    ldr r5, [r0, #156]
    ror r1, r1, #14
    str r1, [sp, #PING + 124]
    eor r8, r8, r1, ror #18
    mov r1, r2
    str r1, [sp, #PING + 132]
    eor r9, r1, r9, ror #10
    ror r1, r3, #5
    str r1, [sp, #PING + 140]
    eor r10, r1, r10, ror #17
    ror r1, r4, #14
    str r1, [sp, #PING + 148]
    eor r11, r11, r1, ror #18
    mov r1, r5
    str r1, [sp, #PING + 156]
    eor r12, r12, r1, ror #1
    ldr r1, [r0, #44]
    ldr r2, [r0, #52]
    ldr r3, [r0, #60]
    ldr r4, [r0, #68]
    ldr r5, [r0, #76]
    ror r1, r1, #14
    str r1, [sp, #PING + 44]
    eor r8, r8, r1, ror #18
    ror r1, r2, #10
    str r1, [sp, #PING + 52]
    eor r9, r1, r9, ror #10
    ror r1, r3, #2
    str r1, [sp, #PING + 60]
    eor r10, r10, r1, ror #3
    ror r1, r4, #14
    str r1, [sp, #PING + 68]
    eor r11, r11, r1, ror #18
    ror r1, r5, #10
    str r1, [sp, #PING + 76]
    eor r12, r1, r12, ror #9
1:  round PING, PONG, 0
    round PONG, PING, 8
    ldrd r1, r2, [sp, #CONSTANTS]
    adds r1, #16
    str r1, [sp, #CONSTANTS]
    cmp r1, r2
    bne 1b
    add r0, sp, #PING
    ldr r1, [sp, #FRAME]
    ldm r0!, {r2-r11}
    ror r4, r4, #10
    ror r5, r5, #10
    ror r6, r6, #24
    ror r7, r7, #25
    ror r10, r10, #24
    ror r11, r11, #25
    stm r1!, {r2-r11}
    ldm r0!, {r2-r11}
    ror r2, r2, #18
    ror r3, r3, #18
    ror r4, r4, #21
    ror r5, r5, #22
    ror r6, r6, #30
    ror r7, r7, #30
    ror r8, r8, #18
    ror r9, r9, #18
    ror r10, r10, #21
    ror r11, r11, #22
    stm r1!, {r2-r11}
    ldm r0!, {r2-r11}
    ror r2, r2, #31
    ror r4, r4, #27
    ror r5, r5, #28
    ror r6, r6, #15
    ror r7, r7, #15
    ror r8, r8, #27
    ror r9, r9, #28
    ror r10, r10, #3
    ror r11, r11, #3
    stm r1!, {r2-r11}
    ldm r0!, {r2-r11}
    ror r2, r2, #18
    ror r3, r3, #18
    ror r6, r6, #27
    ror r7, r7, #27
    ror r8, r8, #18
    ror r9, r9, #18
    stm r1!, {r2-r11}
    ldm r0!, {r2-r11}
    ror r2, r2, #12
    ror r3, r3, #12
    ror r4, r4, #22
    ror r5, r5, #23
    ror r6, r6, #12
    ror r7, r7, #12
    ror r8, r8, #29
    ror r9, r9, #30
    ror r10, r10, #31
    ror r11, r11, #31
    stm r1!, {r2-r11}
    add sp, #FRAME + 4
    pop {r4-r11, pc}
    .size mqt_keccak_permute, . - mqt_keccak_permute
#endif
