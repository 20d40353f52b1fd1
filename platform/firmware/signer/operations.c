#include "operations.h"

#include <string.h>

#include "firmware/build.h"
#include "firmware/scheme.h"
#include "firmware/yielding.h"
#include "masked_key_operations.h"
#include "memory.h"

wire_status keygen_with(const mqt_entropy *entropy, operation_report *report) {
    uint8_t *public_key = firmware_memory.buffer;
    uint8_t *secret_key = public_key + MQT_PUBLIC_KEY_BYTES;
    measure_start(report);
    const mqt_status status =
        mqt_keygen_with(public_key, secret_key, entropy, &firmware_side.keygen, firmware_control);
    measure_stop(report);
    report->object_bytes = sizeof firmware_side.keygen;
    report->result_length = KEY_PAIR_BYTES;
    return library_status(status);
}

static wire_status keygen(operation_report *report) {
    return keygen_with(&build_entropy, report);
}

static wire_status import_key(operation_report *report) {
    measure_start(report);
    const mqt_status status =
        mqt_key_import_with(&firmware_key, firmware_memory.buffer, MQT_SECRET_KEY_BYTES,
                            &build_entropy, firmware_control);
    measure_stop(report);
    report->object_bytes = sizeof firmware_key;
    return library_status(status);
}

static wire_status forget_key(operation_report *report) {
    (void)report;
    scheme_erase();
    return STATUS_OK;
}

wire_status return_signature(mqt_status status, operation_report *report) {
    if (status == MQT_OK) {
        memcpy(firmware_memory.buffer, firmware_signature, sizeof firmware_signature);
        report->result_length = sizeof firmware_signature;
    }
    return library_status(status);
}

/* The tools that measure and disturb a signing look for mqt_sign_digest or mqt_sign_lean. */
static mqt_status sign_digest(const uint8_t *digest, const mqt_entropy *entropy,
                              const mqt_sign_options *options, signing_memory *work,
                              operation_report *report) {
    measure_start(report);
#if SIGNS_LEAN
    const mqt_status status = mqt_sign_lean(firmware_signature, digest, &firmware_key, entropy,
                                            options, work, &firmware_side.spare, firmware_control);
#else
    const mqt_status status =
        firmware_control == NULL
            ? mqt_sign_digest(firmware_signature, digest, &firmware_key, entropy, options, work)
            : mqt_sign_digest_with(firmware_signature, digest, &firmware_key, entropy, options,
                                   work, firmware_control);
#endif
    measure_stop(report);
    report->object_bytes = sizeof firmware_key + sizeof *work + SPARE_BYTES;
    return status;
}

wire_status sign_with(const mqt_entropy *entropy, mqt_sign_options options,
                      operation_report *report) {
    options.report = &report->signing;
    uint8_t digest[MQT_DIGEST_BYTES]; /* the workspace overlays the buffer */
    memcpy(digest, firmware_memory.buffer, sizeof digest);
    const mqt_status status = sign_digest(digest, entropy, &options, &firmware_memory.sign, report);
    return return_signature(status, report);
}

static wire_status sign(operation_report *report) {
    return sign_with(&build_entropy, signing_choices[CHOICE_DIRECT], report);
}

static wire_status sign_with_standard_sampler(operation_report *report) {
    return sign_with(&build_entropy, signing_choices[CHOICE_STANDARD], report);
}

/* The public key stays where it was uploaded, and the workspace lies behind it. */
static wire_status sign_and_check(operation_report *report) {
    checked_signing_memory *memory = MEMORY_AS(checked_signing_memory);
    if (memory == NULL) {
#if CHECKS_LEAN
        return sign_lean_and_check(report);
#else
        return STATUS_NO_ROOM;
#endif
    }
    const size_t choice = memory->input.choice;
    mqt_sign_options options = signing_choices[choice < SIGNING_CHOICES ? choice : CHOICE_STANDARD];
    options.report = &report->signing;
    options.public_key = memory->input.public_key;
    const mqt_status status =
        sign_digest(memory->input.digest, &build_entropy, &options, &memory->work, report);
    return return_signature(status, report);
}

/* Expands a before the measurement starts, as a device that keeps it would have. */
static wire_status sign_with_kept_a(operation_report *report) {
    kept_a_memory *work = MEMORY_AS(kept_a_memory);
    if (work == NULL) {
        return STATUS_NO_ROOM;
    }
    const mqt_sign_options options = {.report = &report->signing};
    uint8_t digest[MQT_DIGEST_BYTES];
    memcpy(digest, firmware_memory.buffer, sizeof digest);
    mqt_status status = mqt_expand_a(&work->a, &firmware_key);
    if (status == MQT_OK) {
#if SIGNS_LEAN
        status = sign_digest(digest, &build_entropy,
                             &(mqt_sign_options){.report = options.report, .a = &work->a},
                             &work->attempt, report);
#else
        measure_start(report);
        status = mqt_sign_expanded_with(firmware_signature, digest, &firmware_key, &work->a,
                                        &build_entropy, &options, &work->attempt, firmware_control);
        measure_stop(report);
#endif
    }
    report->object_bytes = sizeof firmware_key + sizeof work->attempt + SPARE_BYTES;
    return return_signature(status, report);
}

/* The verdict is a result, not a status, so that the reply's digest covers it. */
static wire_status verify(operation_report *report) {
    const uint8_t *public_key = firmware_memory.buffer;
    const uint8_t *signature = public_key + MQT_PUBLIC_KEY_BYTES;
    const uint8_t *digest = signature + MQT_SIGNATURE_BYTES;
    measure_start(report);
    const mqt_status status = mqt_verify_digest(signature, MQT_SIGNATURE_BYTES, digest, public_key,
                                                &firmware_side.verify);
    measure_stop(report);
    report->object_bytes = sizeof firmware_side.verify;
    firmware_memory.buffer[0] = status == MQT_OK;
    report->result_length = 1;
    return status == MQT_ERROR_COPROCESSOR ? library_status(status) : STATUS_OK;
}

const operation *scheme_operation_at(size_t index) {
    static const operation operations[] = {
        {'g', 0, keygen},
        {'i', MQT_SECRET_KEY_BYTES, import_key},
        {'z', 0, forget_key},
        {'s', MQT_DIGEST_BYTES, sign},
        {'a', MQT_DIGEST_BYTES, sign_with_kept_a},
        {'y', MQT_DIGEST_BYTES, sign_with_standard_sampler},
        {'b', MQT_PUBLIC_KEY_BYTES + MQT_DIGEST_BYTES + 1, sign_and_check},
        {'o', VERIFY_INPUT_BYTES, verify},
        {'n', 1, set_yielding},
#if MQT_ORDER > 0
        {'m', 0, keygen_masked},
        {'x', PART_INDEX_BYTES, export_key_part},
        /* One check of all the shares would combine them. The header has one of each. */
        {'l', MQT_STORED_HEADER_BYTES, load_key},
#endif
    };
    const size_t count = sizeof operations / sizeof operations[0];
    return index < count ? &operations[index] : own_operation_at(index - count);
}
