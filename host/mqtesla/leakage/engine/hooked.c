#include "hooked.h"

#include <string.h>

enum {
    DEEPEST_CALL = 64
};

typedef struct {
    uc_engine *uc;
    const plan *plan;
    const uint8_t *ram;
    recording *out;
    enum trace_status status;
    const op *pending; /* has begun; the next hook sees its results */
    uint32_t address, cells[32], registers[REG_ZERO];
    uint32_t bus[2];
    bool last_was_store;
    uint32_t returns[DEEPEST_CALL], depth, reveal_depth;
} tracer;

static uint32_t read_register(const tracer *t, unsigned reg) {
    int id = reg >= REG_S0   ? UC_ARM_REG_S0 + (int)reg - REG_S0
             : reg == REG_SP ? UC_ARM_REG_SP
             : reg == REG_LR ? UC_ARM_REG_LR
                             : UC_ARM_REG_R0 + (int)reg;
    uint32_t value = 0;
    if (reg < REG_ZERO) {
        uc_reg_read(t->uc, id, &value);
    }
    return value;
}

/* An unmapped address reads as zero here; Unicorn then faults on it. */
static uint32_t read_memory(const tracer *t, uint32_t address, unsigned width) {
    uint32_t value = 0;
    if (address - RAM_START <= RAM_BYTES - width) {
        memcpy(&value, t->ram + (address - RAM_START), width);
    } else if (address <= t->plan->flash_bytes - width) {
        memcpy(&value, t->plan->flash + address, width);
    }
    return value;
}

static void emit(tracer *t, enum sample_kind kind, unsigned reg, uint32_t bits) {
    recording *out = t->out;
    if (out->count < out->capacity) {
        out->samples[out->count] = (uint8_t)__builtin_popcount(bits);
        out->sites[out->count] = (site){out->pc, t->returns[t->depth % DEEPEST_CALL], (uint8_t)kind,
                                        (uint8_t)reg, t->depth >= t->reveal_depth};
    }
    out->count++;
}

static void emit_register(tracer *t, unsigned reg) {
    if (reg != REG_PC && reg != REG_NONE) {
        uint32_t value = read_register(t, reg);
        emit(t, SAMPLE_REGISTER, reg, value);
        emit(t, SAMPLE_OVERWRITE, reg, value ^ t->registers[reg]);
        t->registers[reg] = value;
    }
}

static void emit_transfers(tracer *t, const op *o) {
    bool is_store = o->kind == OP_STORE;
    for (unsigned i = 0; i < o->count; i++) {
        unsigned reg = o->list[i];
        uint32_t word = read_memory(t, t->address + 4 * i, o->width);
        if (is_store) {
            emit(t, SAMPLE_STORED, reg, word);
        }
        emit(t, SAMPLE_BUS, reg, word ^ t->bus[t->last_was_store]);
        if (is_store != t->last_was_store) {
            emit(t, is_store ? SAMPLE_STORE_BUS : SAMPLE_LOAD_BUS, reg, word ^ t->bus[is_store]);
        }
        t->bus[is_store] = word;
        t->last_was_store = is_store;
        if (is_store) {
            emit(t, SAMPLE_CELL, reg, word ^ t->cells[i]);
        } else {
            emit_register(t, reg);
        }
    }
    if (o->step != 0) {
        t->registers[o->n] = read_register(t, o->n);
    }
}

static void emit_results(tracer *t, const op *o) {
    if (is_arithmetic(o)) {
        emit_register(t, o->d2);
        emit_register(t, o->d);
    }
}

/* Records the pending instruction, given that the next one to run is at `next`. */
static void finish(tracer *t, uint32_t next) {
    const op *o = t->pending;
    recording *out = t->out;
    uint32_t following = out->pc + o->size;
    if (is_transfer(o)) {
        emit_transfers(t, o);
    } else if (o->kind == OP_CALL) {
        emit_register(t, REG_LR);
        t->returns[++t->depth % DEEPEST_CALL] = following;
    }
    emit_results(t, o);
    out->instructions++;

    /* Unicorn hides what an IT block skips. Such an instruction keeps its register's value. */
    while (following != next && (o = &t->plan->ops[following / 2])->in_it_block) {
        out->pc = following;
        emit_results(t, o);
        out->instructions++;
        following += o->size;
    }
    if (following != next) {
        out->path = extend_path(out->path, next);
    }
}

static void begin(tracer *t, uint32_t pc) {
    const op *o = &t->plan->ops[pc / 2];
    t->out->pc = pc;
    t->pending = o;
    if (t->depth > 0 && pc == t->returns[t->depth % DEEPEST_CALL] &&
        t->depth-- == t->reveal_depth) {
        t->reveal_depth = UINT32_MAX;
    }
    if (pc == t->plan->reveal && t->depth < t->reveal_depth) {
        t->reveal_depth = t->depth;
    }
    if (o->kind == OP_UNKNOWN) {
        t->status = TRACE_UNKNOWN_INSTRUCTION;
        uc_emu_stop(t->uc);
    } else if (is_transfer(o)) {
        t->address = read_register(t, o->n) + o->imm + (read_register(t, o->m) << o->amount);
        t->out->path = extend_path(t->out->path, t->address);
        for (unsigned i = 0; i < o->count; i++) {
            t->cells[i] = read_memory(t, t->address + 4 * i, o->width);
        }
    }
}

static void on_instruction(uc_engine *uc, uint64_t pc, uint32_t size, void *context) {
    (void)uc;
    (void)size;
    tracer *t = context;
    if (t->status != TRACE_OK) {
        return;
    }
    if (t->pending != NULL) {
        finish(t, (uint32_t)pc);
    }
    begin(t, (uint32_t)pc);
}

enum trace_status hooked_trace(uc_engine *uc, const plan *plan, const uint8_t *ram,
                               recording *out) {
    tracer t = {.uc = uc, .plan = plan, .ram = ram, .out = out, .reveal_depth = UINT32_MAX};
    for (unsigned reg = 0; reg < REG_ZERO; reg++) {
        t.registers[reg] = reg == REG_PC ? 0 : read_register(&t, reg);
    }
    uc_hook hook;
    uc_hook_add(uc, &hook, UC_HOOK_CODE, (void *)on_instruction, &t, 0, plan->flash_bytes - 1);
    uc_ctl_remove_cache(uc, (uint64_t)0, (uint64_t)plan->flash_bytes);
    uc_err error = uc_emu_start(uc, plan->run | 1, RETURN_ADDRESS, 0, 0);
    uc_hook_del(uc, hook);
    uc_ctl_remove_cache(uc, (uint64_t)0, (uint64_t)plan->flash_bytes);

    uint32_t pc = 0;
    uc_reg_read(uc, UC_ARM_REG_PC, &pc);
    if (t.status != TRACE_OK) {
        return t.status;
    }
    if (error != UC_ERR_OK || pc != RETURN_ADDRESS) {
        return error != UC_ERR_OK ? TRACE_BAD_ADDRESS : TRACE_ENDLESS;
    }
    finish(&t, RETURN_ADDRESS);
    return TRACE_OK;
}
