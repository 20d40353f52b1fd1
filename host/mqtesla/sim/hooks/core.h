/* What the hooks share with Python. binding.py mirrors these structures field by field. */
#ifndef CORE_H
#define CORE_H

#include <unicorn/unicorn.h>

#include "timing.h"

typedef enum {
    TRAP_NONE,
    TRAP_FPU_DISABLED,
    TRAP_UNALIGNED,
    TRAP_RNG_UNCLOCKED,
    TRAP_RNG_NOT_READY,
    TRAP_RNG_REGISTER,
} trap;

/* No pointers, so a copy is a snapshot. */
typedef struct {
    uint64_t instructions;
    uint64_t cycles;
    uint64_t limit; /* stop before the block that would take `instructions` past this */
    uint64_t trace_hash;
    uint32_t breakpoint;
    uint32_t fall_through; /* where the last block ended */
    uint32_t last_ending;
    uint32_t trap;
    bool may_stop; /* false lets one block run whatever the limit and the breakpoint */
    bool fpu_enabled;
} core_state;

typedef struct profile profile;

typedef struct {
    core_state state;
    const uint16_t *flash;
    block_cost *blocks; /* one for each halfword of flash */
    profile *profile;   /* NULL unless profiling */
    uint32_t flash_size;
    bool tracing;
} core;

/* Flash appears at two addresses, both multiples of its size. */
static inline uint32_t halfword_index(const core *cpu, uint64_t address) {
    return ((uint32_t)address & (cpu->flash_size - 1)) / 2;
}

/* Ends the run at the next block. */
static inline void raise_trap(core *cpu, trap cause) {
    cpu->state.trap = cause;
    cpu->state.limit = 0;
}

uc_err core_attach(uc_engine *engine, core *cpu);

/* Call it before the core's state takes the block in. */
void profile_block(uc_engine *engine, const core *cpu, uint32_t address, const block_cost *block);

#endif
