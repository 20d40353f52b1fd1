/* Shows which words of the Cortex-M4's stack a call writes. */
#ifndef TESTS_STACK_PAINT_H
#define TESTS_STACK_PAINT_H

#include <stdint.h>

#define PAINT 0x5a5a5a5aU

/* Points `top` at the stack and paints below it. A macro: a function's frame would lie there. */
#define PAINT_STACK(top, words)                                                                    \
    do {                                                                                           \
        __asm__ volatile("mov %0, sp" : "=r"(top));                                                \
        for (int i = 1; i <= (words); i++) {                                                       \
            (top)[-i] = PAINT;                                                                     \
        }                                                                                          \
    } while (0)

#endif
