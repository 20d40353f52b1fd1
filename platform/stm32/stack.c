#include "stack.h"

#include "driver.h"
#include "hal.h"

#define PAINT 0xC5ACCE55U

enum { GUARD_LOG2_BYTES = 16 };

extern uint32_t _stack_bottom[], _stack[]; /* NOLINT: the linker script's names */

static const uint32_t *painted_below;

void stack_guard(void) {
    MPU_RNR = 0;
    MPU_RBAR = (uintptr_t)_stack_bottom - (1U << GUARD_LOG2_BYTES);
    /* Access bits of zero allow nothing. */
    MPU_RASR = MPU_RASR_ATTR_XN | (GUARD_LOG2_BYTES - 1) << 1 | MPU_RASR_ENABLE;
    MPU_CTRL = MPU_CTRL_PRIVDEFENA | MPU_CTRL_ENABLE;
    complete_writes();
}

void hal_stack_paint(void) {
    uint32_t *top = NULL;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    painted_below = top;
    for (volatile uint32_t *word = _stack_bottom; word < top; word++) {
        *word = PAINT;
    }
}

size_t hal_stack_used(void) {
    const volatile uint32_t *word = _stack_bottom;
    while (word < painted_below && *word == PAINT) {
        word++;
    }
    return (size_t)(painted_below - word) * sizeof *word;
}

__attribute__((used)) static _Noreturn void report_fault(uint32_t exception, uint32_t pc) {
    firmware_fault(exception, SCB_CFSR, pc);
}

/* After an overflow the stack pointer is outside the stack, and there is no saved PC to read. */
__attribute__((naked)) void hard_fault_handler(void) {
    __asm__ volatile("mrs   r0, ipsr\n\t"
                     "movs  r1, #0\n\t"
                     "ldr   r2, =_stack_bottom\n\t"
                     "ldr   r3, =_stack - 32\n\t"
                     "cmp   sp, r2\n\t"
                     "blo   1f\n\t"
                     "cmp   sp, r3\n\t"
                     "bhi   1f\n\t"
                     "ldr   r1, [sp, #24]\n"
                     "1:\n\t"
                     "mov   sp, r3\n\t"
                     "b     report_fault\n\t"
                     ".ltorg");
}
