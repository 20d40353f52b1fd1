/* The seam of masked key generation, for known answers. */
#ifndef MQT_MASKED_KEYGEN_H
#define MQT_MASKED_KEYGEN_H

#include "gadgets/shares.h"
#include "mqtesla.h"

/* mqt_keygen_masked of a given pre-seed: 8 words a share, outside the workspace. */
MQT_MUST_CHECK mqt_status mqt_keygen_from_shares(uint8_t public_key[MQT_PUBLIC_KEY_BYTES],
                                                 mqt_key *key, mqt_packed_bool pre_seed,
                                                 const mqt_entropy *entropy,
                                                 mqt_masked_keygen_workspace *work)
    MQT_LINK(keygen_from_shares);

#endif
