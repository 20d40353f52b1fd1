/* Runs one function many times on Unicorn, and records every register change and memory access. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <unicorn/unicorn.h>

enum {
    REGISTERS = 15,
    MAX_STEPS = 1 << 15,
    IT_STATE = 0x0600fc00
};
enum {
    REGISTER_CHANGE,
    LOAD,
    STORE,
    CELL_CHANGE
};
enum {
    DIVERGED = -1,
    TOO_LONG = -2
};

/* Something that happens at the same point of every run. It has one row of values. */
typedef struct {
    uint32_t step, pc, kind, place;
} event;

/* recorder.py has the same structure. */
typedef struct {
    uint32_t runs, inputs, outputs, max_events, with_memory;
    uint32_t loop, ram_base, ram_bytes; /* `loop` calls the function and jumps back */
    uint32_t *registers;                /* r0-r12, sp and lr at the start of a run */
    uint8_t *ram, *initial_ram;
    uint32_t *input_addresses, *input_words;   /* [input][run] */
    uint32_t *output_addresses, *output_words; /* [output][run] */
    event *events;
    uint32_t *values; /* [event][run], zeroed */
    uint32_t event_count, last_pc;
} recording;

/* Returns 0, DIVERGED, TOO_LONG or Unicorn's error. */
int record(uc_engine *engine, recording *job);

typedef struct {
    recording *job;
    int status;
    bool started;
    uint32_t run, step, access;
    int ids[REGISTERS];
    void *pointers[REGISTERS];
    uint32_t now[REGISTERS], before[REGISTERS];
    uint32_t path[MAX_STEPS];
    uint32_t register_events[MAX_STEPS][REGISTERS], access_events[MAX_STEPS]; /* index + 1 */
} recorder;

static void stop(uc_engine *engine, recorder *self, int status) {
    self->status = status;
    uc_emu_stop(engine);
}

static void note(uc_engine *engine, recorder *self, uint32_t *slot, event what, uint32_t value) {
    recording *job = self->job;
    if (*slot == 0) {
        if (job->event_count == job->max_events) {
            stop(engine, self, TOO_LONG);
            return;
        }
        job->events[job->event_count++] = what;
        *slot = job->event_count;
    }
    if (job->events[*slot - 1].place != what.place) {
        stop(engine, self, DIVERGED);
    }
    job->values[(size_t)(*slot - 1) * job->runs + self->run] = value;
}

static void begin_run(uc_engine *engine, recorder *self) {
    const recording *job = self->job;
    memcpy(job->ram, job->initial_ram, job->ram_bytes);
    for (size_t i = 0; i < job->inputs; i++) {
        memcpy(job->ram + (job->input_addresses[i] - job->ram_base),
               &job->input_words[i * job->runs + self->run], 4);
    }
    memcpy(self->now, job->registers, sizeof self->now);
    uc_reg_write_batch(engine, self->ids, self->pointers, REGISTERS);
    self->step = self->access = 0;
    self->started = true;
}

static void end_run(recorder *self) {
    const recording *job = self->job;
    for (size_t i = 0; i < job->outputs; i++) {
        memcpy(&job->output_words[i * job->runs + self->run],
               job->ram + (job->output_addresses[i] - job->ram_base), 4);
    }
    self->run++;
}

/* Runs before each instruction, so the changes that it sees are those of the previous one. */
static void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    (void)size;
    recorder *self = context;
    recording *job = self->job;
    if (self->status != 0 || self->run == job->runs) {
        return;
    }
    if (self->started) {
        memcpy(self->before, self->now, sizeof self->now);
        uc_reg_read_batch(engine, self->ids, self->pointers, REGISTERS);
        for (uint32_t r = 0; r < REGISTERS; r++) {
            if (self->now[r] != self->before[r]) {
                note(engine, self, &self->register_events[self->step][r],
                     (event){self->step, job->last_pc, REGISTER_CHANGE, r},
                     self->now[r] ^ self->before[r]);
            }
        }
        if (++self->step == MAX_STEPS) {
            stop(engine, self, TOO_LONG);
            return;
        }
        if (self->run == 0) {
            self->path[self->step] = (uint32_t)address;
        } else if (self->path[self->step] != address) {
            stop(engine, self, DIVERGED);
            return;
        }
    }
    job->last_pc = (uint32_t)address;
    if (address == job->loop) {
        if (self->started) {
            end_run(self);
        }
        if (self->run == job->runs) {
            stop(engine, self, 0);
        } else {
            begin_run(engine, self);
        }
    }
}

static void note_access(uc_engine *engine, recorder *self, uint32_t kind, uint32_t address,
                        uint32_t value) {
    if (self->access == MAX_STEPS) {
        stop(engine, self, TOO_LONG);
    } else if (self->status == 0) {
        note(engine, self, &self->access_events[self->access++],
             (event){self->step, self->job->last_pc, kind, address}, value);
    }
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *context) {
    recorder *self = context;
    const recording *job = self->job;
    /* Unicorn saves the state of an IT block for a memory hook, and never takes it back. */
    uint32_t status = 0;
    uc_reg_read(engine, UC_ARM_REG_EPSR, &status);
    if (status & IT_STATE) {
        status &= ~(uint32_t)IT_STATE;
        uc_reg_write(engine, UC_ARM_REG_EPSR, &status);
    }
    for (int done = 0; done < size; done += 4) {
        const uint32_t place = (uint32_t)address + (uint32_t)done;
        const size_t bytes = size < 4 ? (size_t)size : 4;
        const uint32_t word = (uint32_t)((uint64_t)value >> 8 * done) & ~0u >> (32 - 8 * bytes);
        note_access(engine, self, type == UC_MEM_WRITE ? STORE : LOAD, place, word);
        if (type == UC_MEM_WRITE && place - job->ram_base <= job->ram_bytes - bytes) {
            uint32_t old = 0;
            memcpy(&old, job->ram + (place - job->ram_base), bytes);
            note_access(engine, self, CELL_CHANGE, place, old ^ word);
        }
    }
}

int record(uc_engine *engine, recording *job) {
    recorder *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return UC_ERR_NOMEM;
    }
    self->job = job;
    for (int r = 0; r < REGISTERS; r++) {
        self->ids[r] = r < 13 ? UC_ARM_REG_R0 + r : r == 13 ? UC_ARM_REG_SP : UC_ARM_REG_LR;
        self->pointers[r] = &self->now[r];
    }
    uc_hook hook;
    uc_hook_add(engine, &hook, UC_HOOK_CODE, __extension__(void *) on_instruction, self, 1, 0);
    if (job->with_memory) {
        uc_hook_add(engine, &hook, UC_HOOK_MEM_READ_AFTER | UC_HOOK_MEM_WRITE,
                    __extension__(void *) on_access, self, 1, 0);
    }
    const uc_err error = uc_emu_start(engine, job->loop | 1, 0, 0, 0);
    const int status = self->status != 0 ? self->status : (int)error;
    free(self);
    return status;
}
