/* What the two tracers share: the memory map, a case's entry points and the order of samples. */
#ifndef TRACE_H
#define TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "op.h"

/* As in platform/cases/traced/traced.ld. The stack is the bottom of RAM. */
enum {
    RAM_START = 0x20000000,
    RAM_BYTES = 4 << 20,
    STACK_BYTES = 64 << 10,
    RETURN_ADDRESS = 16
};

typedef struct {
    const op *ops; /* one for each halfword of flash */
    const uint8_t *flash;
    uint32_t flash_bytes;
    uint32_t prepare, run, reveal, test_case, state; /* addresses */
} plan;

enum trace_status {
    TRACE_OK,
    TRACE_BRANCH_VARIES,
    TRACE_ADDRESS_VARIES,
    TRACE_PATH_VARIES, /* found afterwards, so at no known instruction */
    TRACE_UNKNOWN_INSTRUCTION,
    TRACE_BAD_ADDRESS,
    TRACE_PREPARE_FAILED,
    TRACE_ENDLESS,
};

/*
 * A word that is moved gives, in this order: STORED if it is a store; BUS; LOAD_BUS or STORE_BUS if
 * the word before went the other way (else it would equal BUS); CELL if it is a store. A register
 * that is written, other than pc or an address written back, gives REGISTER and OVERWRITE.
 */
enum sample_kind {
    SAMPLE_REGISTER,
    SAMPLE_STORED,
    SAMPLE_OVERWRITE,
    SAMPLE_CELL,
    SAMPLE_BUS,
    SAMPLE_LOAD_BUS,
    SAMPLE_STORE_BUS,
};

/* Folds branch targets and addresses into one number, to compare whole traces by. */
static inline uint64_t extend_path(uint64_t path, uint32_t address) {
    return (path ^ address) * 0x100000001b3U;
}

static inline bool is_transfer(const op *o) {
    return o->kind >= OP_LOAD && o->kind <= OP_STORE;
}

static inline bool is_arithmetic(const op *o) {
    return o->kind >= OP_AND;
}

static inline uint32_t width_mask(const op *o) {
    return UINT32_MAX >> (32 - 8 * o->width);
}

#endif
