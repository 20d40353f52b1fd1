/* Start-up for C tests on QEMU's mps2-an386, whose code memory is writable, and the ABI check. */
    .syntax unified
    .thumb

    .section .vectors, "a"
    .global vectors
vectors:
    .word 0x20400000, reset
    .rept 14
    .word fault
    .endr

    .text
    .thumb_func
reset:
    ldr r0, =0xE000ED88             @ CPACR: enable the FPU
    mov r1, #0x00F00000
    str r1, [r0]
    b _start

    .thumb_func
fault:
    ldr r2, =fault_text
    b fail

    .global call_checking_abi
    .thumb_func
call_checking_abi:
    ldr r12, [sp]
    push {r3-r11, lr}
    ldr lr, =saved_sp
    str sp, [lr]
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    mov r\n, #0x11111111 * \n
    .endr
    blx r12
    ldr r2, =abi_text
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    cmp r\n, #0x11111111 * \n
    bne fail
    .endr
    ldr r0, =saved_sp
    ldr r0, [r0]
    mov r1, sp
    cmp r0, r1
    bne fail
    pop {r3-r11, pc}

fail:
    ldr r0, =file_text
    movs r1, #0
    b check_failed

    .section .rodata
file_text:  .asciz "qemu.S"
fault_text: .asciz "the processor faulted"
abi_text:   .asciz "a callee-saved register changed"

    .bss
    .balign 4
saved_sp: .space 4
