/* The masked signer: the loop of attempts, and the one exit that wipes. */
#include "commit.h"
#include "rejection.h"
#include "release.h"
#include "reveal.h"
#include "sampler.h"

/* The standard sampler's domain has 16 bits, so a 256th attempt would repeat a y. */
#define MAX_ATTEMPTS 255

static bool is_accepted(mqt_attempt *attempt, mqt_masked_key *key) {
    bool accepted = mqt_z_is_in_range(attempt, key);
    for (size_t i = 0; accepted && i < MQT_K; i++) {
        accepted = mqt_w_is_well_rounded(attempt, key, i);
    }
    return accepted;
}

/* Masks can fail while z is unmasked, so the signature is put together in the workspace. */
static mqt_status finish(uint8_t *signature, const uint8_t *digest, unsigned attempts,
                         const mqt_sign_options *options, mqt_attempt_workspace *work) {
    mqt_attempt *attempt = mqt_attempt_of(work);
    const mqt_masks *masks = &attempt->gadgets.masks;
    uint8_t *draft = (uint8_t *)attempt->shares[0].polynomials.words;
    for (size_t block = 0; block < MQT_BLOCKS; block++) {
        uint32_t z[MQT_LANES];
        mqt_reveal_z(z, attempt, block);
        mqt_pack_z(draft, block * MQT_LANES, z, MQT_LANES);
    }
    if (masks->error != 0) {
        return masks->error;
    }
    memcpy(draft + MQT_SIGNATURE_C_OFFSET, attempt->c_prime, MQT_CHALLENGE_BYTES);

    const mqt_sign_report report = {attempts, masks->handed_out + attempt->sampler_words};
    const mqt_status status = mqt_release(signature, draft, digest, options->public_key, work);
    if (status == MQT_OK && options->report != NULL) {
        *options->report = report;
    }
    return status;
}

/* Not inlined, so that the caller's wipe covers its frame. */
__attribute__((noinline)) static mqt_status sign(uint8_t *signature, const uint8_t *digest,
                                                 mqt_masked_key *key, const mqt_public_a *a,
                                                 const mqt_sign_options *options,
                                                 mqt_attempt_workspace *work) {
    mqt_attempt *attempt = mqt_attempt_of(work);
    const mqt_sampler *sampler = options->sampler != NULL ? options->sampler : &mqt_direct_sampler;
    const mqt_masks *masks = &attempt->gadgets.masks;

    mqt_sec_refresh(mqt_key_seed_y_shares(key), MQT_SEED_WORDS, &attempt->gadgets);
    mqt_status status = masks->error;
    if (status == MQT_OK) {
        status = sampler->start(sampler, attempt, key, digest);
    }
    for (unsigned nonce = 1; status == MQT_OK; nonce++) {
        sampler->sample(sampler, attempt, nonce);
        mqt_commit(attempt, a, digest, key->header.key_hash);
        if (is_accepted(attempt, key)) {
            return finish(signature, digest, nonce, options, work);
        }
        status = masks->error == 0 && nonce == MAX_ATTEMPTS ? MQT_ERROR_ATTEMPTS : masks->error;
    }
    return status;
}

mqt_status mqt_sign_expanded(uint8_t signature[MQT_SIGNATURE_BYTES],
                             const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                             const mqt_expanded_a *a, const mqt_entropy *entropy,
                             const mqt_sign_options *options, mqt_attempt_workspace *work) {
    static const mqt_sign_options defaults;
    mqt_status status = mqt_check_key_and_a(key, a);
    if (status == MQT_OK) {
        status = mqt_attempt_start(mqt_attempt_of(work), entropy);
    }
    if (status == MQT_OK) {
        status = sign(signature, digest, mqt_masked_key_of(key), mqt_public_a_of(a),
                      options != NULL ? options : &defaults, work);
    }
    mqt_wipe(work, sizeof *work);
    mqt_wipe_stack();
    return status;
}
