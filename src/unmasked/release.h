/* The last step of signing at every order: from a draft in the workspace to the caller's buffer. */
#ifndef MQT_RELEASE_H
#define MQT_RELEASE_H

#include "mqtesla.h"
#include "pause.h"
#include "witness.h"

/*
 * `draft` is a whole signature anywhere in `work`, all of which becomes junk. With a public key,
 * the draft is released only if it verifies and passes the signer's own checks. mqt_confirm
 * must follow.
 */
MQT_MUST_CHECK mqt_status mqt_release(uint8_t signature[MQT_SIGNATURE_BYTES], const uint8_t *draft,
                                      volatile mqt_witness *witness, const uint8_t *public_key,
                                      mqt_attempt_workspace *work, mqt_pauses *pauses)
    MQT_PLAN_LINK(release);

#endif
