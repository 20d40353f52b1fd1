/* The entry points of the image that `mqtesla leakage` traces. It has no start-up code. */
#ifndef HARNESS_H
#define HARNESS_H

#include "cases/cases.h"

typedef enum {
    INPUT_ZEROS,
    INPUT_ONES,
    INPUT_SEEDED,
} traced_input_kind;

/* Placed by traced.ld. RAM starts as zeros. */
extern uint32_t traced_input[];
extern uint64_t traced_state[];

mqt_status traced_prepare(const test_case *test, traced_input_kind kind, uint32_t input_seed,
                          uint32_t mask_seed);
bool traced_check(const test_case *test);

#endif
