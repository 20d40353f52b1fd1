/*
 * The tracer on Unicorn: one trace at a time, from one code hook. It has no memory hook, because
 * that makes Unicorn miscompute loads and stores in IT blocks; it reads the mapped memory instead.
 */
#ifndef HOOKED_H
#define HOOKED_H

#include <unicorn/unicorn.h>

#include "trace.h"

/* Where a sample comes from. */
typedef struct {
    uint32_t pc, caller;
    uint8_t kind, reg, revealed;
} site;

typedef struct {
    uint8_t *samples;
    site *sites;
    uint64_t capacity; /* samples beyond it are only counted */
    uint64_t count, instructions, path;
    uint32_t pc;
} recording;

/* Traces plan->run from the engine's present state. `ram` is the memory mapped at RAM_START. */
enum trace_status hooked_trace(uc_engine *uc, const plan *plan, const uint8_t *ram, recording *out);

#endif
