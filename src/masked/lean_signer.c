/*
 * The masked signer once more, for the layout that keeps one v_i. Only an attempt whose z passes
 * needs the v_i again, and it computes them again from the same shares of y.
 */
#include "lean_plan.h"

#if MQT_HAS_LEAN_SIGNER
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "commit.c"
#include "direct_sampler.c"
#include "masked_sign.c"
#include "rejection.c"
#include "reveal.c"
#include "shake_sampler.c"
#include "unmasked/kept_a.c"
#include "unmasked/release.c"
#include "y_forms.c"
/* NOLINTEND(bugprone-suspicious-include) */

#include "unmasked/sign_exit.h"

static const mqt_transformed *next_a(mqt_attempt_spare *spare, size_t i, mqt_pauses *pauses) {
    if (spare->kept != NULL) {
        return &spare->kept->a[i];
    }
    if (i == 0) {
        mqt_a_stream_init(&spare->stream, spare->stream.seed);
    }
    mqt_a_stream_next_pausing(&spare->a, &spare->stream, pauses);
    return &spare->a;
}

static void multiply_prepared_y(mqt_attempt *attempt, size_t i) {
    mqt_gadgets *gadgets = &attempt->gadgets;
    const mqt_arith v = mqt_v_words(attempt, i, 0);
    const mqt_transformed *a = next_a(attempt->spare, i, mqt_gadgets_pauses(gadgets));
    mqt_gadgets_pause(gadgets);
    for (size_t u = 0; u < MQT_SHARES && mqt_gadgets_work(gadgets); u++) {
        mqt_product_pausing(v.words + u * v.stride, attempt->spare->y[u], a,
                            &attempt->product_scratch, mqt_gadgets_pauses(gadgets));
        mqt_end_share_call();
        mqt_gadgets_pause(gadgets);
    }
}

void mqt_multiply_y(mqt_attempt *attempt, const mqt_public_a *a, size_t i) {
    attempt->spare->kept = a;
    for (size_t u = 0; i == 0 && u < MQT_SHARES && mqt_gadgets_work(&attempt->gadgets); u++) {
        mqt_gadgets_pause(&attempt->gadgets);
        mqt_product_prepare(attempt->spare->y[u]);
        mqt_end_share_call();
    }
    mqt_gadgets_pause(&attempt->gadgets);
    multiply_prepared_y(attempt, i);
}

void mqt_recompute_v(mqt_attempt *attempt, size_t i) {
    multiply_prepared_y(attempt, i);
    for (size_t block = 0; block < MQT_BLOCKS && mqt_gadgets_work(&attempt->gadgets); block++) {
        mqt_round_block(attempt, i, block);
        mqt_pause_after_block(&attempt->gadgets, block);
    }
}

mqt_status mqt_sign_lean(uint8_t signature[MQT_SIGNATURE_BYTES],
                         const uint8_t digest[MQT_DIGEST_BYTES], mqt_key *key,
                         const mqt_entropy *entropy, const mqt_lean_options *options,
                         mqt_lean_workspace *work, mqt_lean_spare *spare,
                         const mqt_control *control) {
    MQT_WITNESS(witness, signature, digest, options);
    mqt_pauses storage;
    mqt_signing signing = {
        .digest = digest,
        .a = options != NULL && options->a != NULL ? mqt_public_a_of(options->a) : NULL,
        .entropy = entropy,
        .max_attempts = mqt_max_attempts(control),
        .pauses = mqt_pauses_start(&storage, control),
    };
    mqt_status status = check_key_and_seed(key, signing.a);
    if (status == MQT_OK && signing.a != NULL) {
        status = mqt_check_kept_a(key, signing.a, work, signing.pauses);
    }
    mqt_attempt_of(work)->spare = (mqt_attempt_spare *)(void *)spare->opaque;
    mqt_attempt_of(work)->spare->stream.seed = mqt_key_header_of(key)->seed_a;
    status = sign(signature, status, &signing, key, options, work, &witness);
    mqt_wipe_pausing(spare, sizeof *spare, signing.pauses);
    return mqt_confirm(status, &witness, signature, MQT_SIGNATURE_BYTES);
}
#endif
