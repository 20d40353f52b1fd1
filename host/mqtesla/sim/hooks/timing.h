/* The Cortex-M4 timing model at zero wait states. docs/virtual-board.md has its rules and error. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PIPELINE_REFILL_CYCLES = 2
};

typedef enum {
    ENDS_PLAINLY,
    ENDS_IN_CALL,
    ENDS_IN_RETURN, /* or any other jump to a computed address */
} block_ending;

/* Straight-line code, without the refill that a taken branch at its end adds. */
typedef struct {
    uint16_t size;
    uint16_t instructions;
    uint16_t cycles;
    uint8_t ending;
    bool uses_fpu;
} block_cost;

block_cost timing_of_block(const uint16_t *code, uint32_t size);

/* Whether the instruction faults on an address that is not a multiple of four. */
bool needs_word_alignment(const uint16_t *code);

#endif
