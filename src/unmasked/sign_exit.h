/* The one way from every entry of signing to its release, and the exit that wipes. */
#ifndef MQT_SIGN_EXIT_H
#define MQT_SIGN_EXIT_H

#include "long_steps.h"
#include "unmasked/draft.h"
#include "unmasked/key_header.h"
#include "unmasked/release.h"
#include "wipe.h"

static mqt_status check_key(const mqt_key *key) {
    return mqt_key_header_of(key)->marker == MQT_KEY_FILLED ? MQT_OK : MQT_ERROR_NO_KEY;
}

/* For an a that was just expanded too: a fault may have skipped that. */
static mqt_status check_key_and_seed(const mqt_key *key, const mqt_public_a *a) {
    if (check_key(key) != MQT_OK) {
        return MQT_ERROR_NO_KEY;
    }
#ifdef MQT_LEAN
    if (a == NULL) {
        return MQT_OK;
    }
#endif
    return memcmp(mqt_key_header_of(key)->seed_a, a->seed, MQT_SEED_BYTES) == 0
               ? MQT_OK
               : MQT_ERROR_WRONG_EXPANDED_A;
}

/* Signs if all went well so far, and wipes in any case. */
static mqt_status sign(uint8_t *signature, mqt_status status, mqt_signing *signing, mqt_key *key,
                       const mqt_sign_options *options, mqt_attempt_workspace *work,
                       volatile mqt_witness *witness) {
    const mqt_sign_options chosen = options != NULL ? *options : (mqt_sign_options){0};
    mqt_draft draft;
    signing->sampler = chosen.sampler;
    if (status == MQT_OK) {
        status = check_key_and_seed(key, signing->a);
    }
    if (status == MQT_OK) {
        status = mqt_draft_signature(&draft, signing, key, work);
    }
    if (status == MQT_OK) {
        status = mqt_release(signature, draft.signature, witness, chosen.public_key, work,
                             signing->pauses);
    }
    if (status == MQT_OK && chosen.report != NULL) {
        *chosen.report = draft.report;
    }
    mqt_wipe(&draft, sizeof draft);
    mqt_wipe_pausing(work, sizeof *work, signing->pauses);
    mqt_wipe_stack();
    return status;
}

#endif
