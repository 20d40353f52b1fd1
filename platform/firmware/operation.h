/* An operation finds its input in the buffer, already checked, and leaves its result there. */
#ifndef OPERATION_H
#define OPERATION_H

#include "mqtesla.h"
#include "status.h"

/* What an operation reports. It starts as zeros. */
typedef struct {
    size_t result_length;
    uint64_t count; /* in the unit of the board's counter */
    size_t stack_bytes;
    size_t object_bytes; /* the workspace and key that the library call was given */
    mqt_sign_report signing;
} operation_report;

typedef struct {
    uint8_t command;
    size_t input_length; /* as far as the request's check covers it */
    wire_status (*run)(operation_report *report);
} operation;

/* The release build's operations, then the test build's. NULL past the last. */
const operation *operation_at(size_t index);

/* Brackets the library call that is counted, measured for stack and shown on the trigger pin. */
void measure_start(operation_report *report);
void measure_stop(operation_report *report);

wire_status library_status(mqt_status status);

/* What the test build's variants of these operations share with them. */
wire_status keygen_with(const mqt_entropy *entropy, operation_report *report);
wire_status sign_with(const mqt_entropy *entropy, const mqt_sampler *sampler,
                      operation_report *report);

#endif
