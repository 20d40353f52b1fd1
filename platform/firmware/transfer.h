/*
 * Moves inputs and results in chunks, each under one digest: a CRC-8 misses one error in 256.
 * Uploads and downloads may be repeated.
 */
#ifndef TRANSFER_H
#define TRANSFER_H

#include "frame.h"
#include "operation.h"

wire_status transfer_upload(const frame_request *request);
wire_status transfer_download(const frame_request *request);

/* Erases the last result, which may be a secret key. An upload or an operation does so too. */
wire_status transfer_clear(const frame_request *request);

/* Checks the input against the request's digest, runs the operation and sends its receipt. */
wire_status transfer_run(const operation *chosen, const frame_request *request);

#endif
