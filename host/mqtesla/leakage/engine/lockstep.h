/*
 * The fast tracer. Constant-time code takes the same branches and addresses in every trace, so
 * LANES traces can share one program counter and run as vectors. It stops at the first branch or
 * address on which they differ. Before it is used on a case, it must match hooked.c on that case.
 */
#ifndef LOCKSTEP_H
#define LOCKSTEP_H

#include "trace.h"

typedef struct machine machine;

/* The arguments of traced_prepare, after the case. */
enum {
    INPUT_WORDS = 3
};

/* At most one of `sums` and `rows` is set. Each batch adds to the sums, or appends to the rows. */
typedef struct {
    uint64_t *sums; /* one a sample, as distance_sums packs them */
    uint8_t *rows;  /* [batch][sample][lane] */
    uint64_t samples, path;
    uint32_t pc;
} output;

/* NULL if memory is short. The plan must outlive the machine. */
machine *lockstep_open(const plan *plan);
void lockstep_close(machine *m);

/* Runs `batches` times LANES traces; `inputs` holds INPUT_WORDS for each. */
enum trace_status lockstep_trace(machine *m, const uint32_t *inputs, size_t batches, output *out);

/* One lane's RAM after the last batch. `ram` starts as zeros. */
void lockstep_read_ram(const machine *m, unsigned lane, uint32_t *ram);

#endif
