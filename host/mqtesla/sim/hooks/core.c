/* Counts instructions and cycles a block at a time, and hashes the addresses of a traced run. */
#include "core.h"

enum {
    PERIPHERALS_START = 0x40000000,
    RAM_START = 0x10000000,
    XPSR_IT_BITS = 0x0600FC00
};

static void hash_in(core_state *state, uint64_t value) {
    const uint64_t mixed = (state->trace_hash ^ value) * 0x9E3779B97F4A7C15U;
    state->trace_hash = mixed ^ mixed >> 32;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    core *cpu = context;
    core_state *state = &cpu->state;
    const uint32_t index = halfword_index(cpu, address);
    block_cost *block = &cpu->blocks[index];
    if (block->size != size) {
        *block = timing_of_block(cpu->flash + index, size);
    }
    if (block->uses_fpu && !state->fpu_enabled) {
        raise_trap(cpu, TRAP_FPU_DISABLED);
        state->may_stop = true;
    }
    if (state->may_stop && (state->instructions + block->instructions > state->limit ||
                            address == state->breakpoint)) {
        uc_emu_stop(engine);
        return;
    }
    if (cpu->profile) {
        profile_block(engine, cpu, (uint32_t)address, block);
    }
    if (cpu->tracing) {
        hash_in(state, address << 32 | size);
    }
    state->instructions += block->instructions;
    state->cycles += block->cycles;
    state->cycles += address == state->fall_through ? 0 : PIPELINE_REFILL_CYCLES;
    state->fall_through = (uint32_t)address + size;
    state->last_ending = block->ending;
    state->may_stop = true;
}

/*
 * Before a hook on a data access, Unicorn writes the state of an IT block back to the CPU and never
 * clears it, which would make later instructions conditional (its issue 2309).
 */
static void forget_it_state(uc_engine *engine) {
    uint32_t status = 0;
    uc_reg_read(engine, UC_ARM_REG_EPSR, &status);
    if (status & XPSR_IT_BITS) {
        status &= ~(uint32_t)XPSR_IT_BITS;
        uc_reg_write(engine, UC_ARM_REG_EPSR, &status);
    }
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *context) {
    (void)value;
    core *cpu = context;
    hash_in(&cpu->state, address << 32 | (uint64_t)type << 16 | (uint64_t)size);
    if (address % 4) {
        uint32_t pc = 0;
        uc_reg_read(engine, UC_ARM_REG_PC, &pc);
        if (needs_word_alignment(cpu->flash + halfword_index(cpu, pc))) {
            raise_trap(cpu, TRAP_UNALIGNED);
        }
    }
    forget_it_state(engine);
}

/* Stores to a page that cannot hold code skip Unicorn's slow search for self-modifying code. */
static bool on_page_lookup(uc_engine *engine, uint64_t address, uc_mem_type type,
                           uc_tlb_entry *entry, void *context) {
    (void)context;
    if (type != UC_MEM_FETCH) {
        forget_it_state(engine);
    }
    entry->paddr = address;
    entry->perms = address < RAM_START ? UC_PROT_ALL : UC_PROT_READ | UC_PROT_WRITE;
    return true;
}

uc_err core_attach(uc_engine *engine, core *cpu) {
    uc_hook hook = 0;
    uc_err error = uc_ctl_tlb_mode(engine, UC_TLB_VIRTUAL);
    if (!error) {
        error = uc_hook_add(engine, &hook, UC_HOOK_TLB_FILL, (void *)on_page_lookup, NULL, 1, 0);
    }
    if (!error) {
        error = uc_hook_add(engine, &hook, UC_HOOK_BLOCK, (void *)on_block, cpu, 1, 0);
    }
    if (!error && cpu->tracing) {
        error = uc_hook_add(engine, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, (void *)on_access,
                            cpu, 0, PERIPHERALS_START - 1);
    }
    return error;
}
