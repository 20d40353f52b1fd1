#include "convert_steps.h"
#include "kernels.h"
#include "sharewise.h"
#include "transpose.h"

static const mqt_share_range all_shares = {0, MQT_SHARES};

/* On two shares nothing recurses, and the calls between the steps are worth saving. */
#if MQT_SHARES == 2
#define WHOLE __attribute__((flatten))
#else
#define WHOLE
#endif

static mqt_share_range lower_half(mqt_share_range range) {
    return (mqt_share_range){range.first, range.count / 2};
}

static mqt_share_range upper_half(mqt_share_range range) {
    return (mqt_share_range){range.first + range.count / 2, range.count - range.count / 2};
}

static const uint32_t *take_chain(mqt_gadgets *gadgets, mqt_share_range range, unsigned planes) {
    return mqt_masks_take(&gadgets->masks, (size_t)(planes - 1) * MQT_PAIRS(range.count));
}

void mqt_convert_merge(mqt_bool *x, mqt_share_range range, unsigned planes, mqt_gadgets *gadgets) {
    const uint32_t *masks = take_chain(gadgets, range, planes);
    if (masks != NULL) {
        mqt_merge_kernels[range.count - 2](mqt_planes_share(mqt_planes_at(x, 0), range.first),
                                           masks, planes);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most three levels */
static void sum_shares(mqt_bool *x, mqt_share_range range, unsigned planes, mqt_gadgets *gadgets) {
    if (MQT_SHARES > 2 && range.count > 2) {
        sum_shares(x, lower_half(range), planes, gadgets);
        sum_shares(x, upper_half(range), planes, gadgets);
    }
    if (range.count > 1) {
        mqt_convert_merge(x, range, planes, gadgets);
    }
}

WHOLE void mqt_sec_sum_shares(mqt_bool *x, unsigned planes, mqt_gadgets *gadgets) {
    sum_shares(x, all_shares, planes, gadgets);
}

static void convert_pow2(mqt_bool *out, mqt_arith x, mqt_share_range range, unsigned planes,
                         mqt_gadgets *gadgets) {
    for (size_t u = 0; u < range.count; u++) {
        mqt_words_to_planes(out->share[u], x.words + u * x.stride, MQT_OCTETS(planes));
    }
    sum_shares(out, range, planes, gadgets);
}

WHOLE void mqt_sec_arith_to_bool_pow2(mqt_bool *out, mqt_arith x, unsigned planes,
                                      mqt_gadgets *gadgets) {
    convert_pow2(out, x, all_shares, planes, gadgets);
}

WHOLE void mqt_sec_arith16_to_bool(mqt_bool *out, mqt_arith16 x, unsigned planes,
                                   mqt_gadgets *gadgets) {
    for (size_t u = 0; u < MQT_SHARES; u++) {
        mqt_halves_to_planes(out->share[u], x.words + u * x.stride);
    }
    sum_shares(out, all_shares, planes, gadgets);
}

void mqt_convert_add_q_back(const mqt_conversion *job, mqt_share_range range, uint32_t offset,
                            unsigned planes) {
    mqt_bool *addend = &job->gadgets->spare;
    for (unsigned u = range.first; u < range.first + range.count; u++) {
        mqt_share_select(addend->share[u], &job->out->share[u][job->planes - 1],
                         (job->q + offset) ^ offset, u == range.first ? offset : 0);
    }
    const uint32_t *masks = take_chain(job->gadgets, range, planes);
    if (masks != NULL) {
        mqt_add_kernels[range.count - 2](mqt_planes_share(mqt_planes_at(job->out, 0), range.first),
                                         mqt_planes_share(mqt_planes_at(addend, 0), range.first),
                                         masks, planes);
    }
}

void mqt_convert_one_share(const mqt_conversion *job, unsigned u, bool minus_q) {
    const uint32_t *words = job->x.words + u * job->x.stride;
    if (minus_q) { /* share 0 always comes this way */
        uint32_t *shifted = job->gadgets->spare.share[u];
        mqt_share_add_mod_minus_q(shifted, words, u == 0 ? job->before : 0, job->q);
        words = shifted;
    }
    mqt_words_to_planes(job->out->share[u], words, MQT_OCTETS(job->planes));
}

static void convert_mod_q(const mqt_conversion *job, mqt_share_range range, bool minus_q);

/* Leaves the sum of both halves, each mod q, minus q. The lower half supplies the -q for free. */
/* NOLINTNEXTLINE(misc-no-recursion): at most three levels */
static void add_halves_minus_q(const mqt_conversion *job, mqt_share_range range) {
    convert_mod_q(job, lower_half(range), true);
    convert_mod_q(job, upper_half(range), false);
    mqt_convert_merge(job->out, range, job->planes, job->gadgets);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most three levels */
static void convert_mod_q(const mqt_conversion *job, mqt_share_range range, bool minus_q) {
    if (MQT_SHARES > 2 && range.count > 1) {
        add_halves_minus_q(job, range);
        mqt_convert_add_q_back(job, range, minus_q ? 0u - job->q : 0, job->planes);
    } else {
        mqt_convert_one_share(job, range.first, minus_q);
    }
}

WHOLE void mqt_sec_arith_to_bool_mod_q(mqt_bool *out, mqt_arith x, uint32_t q, uint32_t before,
                                       uint32_t after, mqt_gadgets *gadgets) {
    const mqt_conversion job = {out, x, q, before, MQT_BIT_LENGTH(q - 1) + 1, gadgets};
    add_halves_minus_q(&job, all_shares);
    mqt_convert_add_q_back(&job, all_shares, after, MQT_BIT_LENGTH(q - 1 + after));
}

void mqt_convert_to_words(mqt_arith out, uint32_t *last_planes, uint32_t q, uint32_t addend) {
    const unsigned last = MQT_SHARES - 1;
    mqt_planes_to_words(out.words + last * out.stride, last_planes,
                        MQT_OCTETS(MQT_BIT_LENGTH(q - 1)));
    for (size_t u = 0; u < last; u++) {
        mqt_share_subtract_from(out.words + u * out.stride, u == 0 ? addend : 0, q);
    }
}

/*
 * The last share is x plus the drawn values, which are then negated. It is collapsed from its
 * Boolean shares by the unmasking kernel, but is one share, and stays secret.
 */
WHOLE void mqt_sec_bool_to_arith(mqt_arith out, mqt_bool *x, unsigned planes, uint32_t q,
                                 uint32_t addend, mqt_bool *sum, mqt_gadgets *gadgets) {
    const unsigned last = MQT_SHARES - 1;
    const mqt_share_range drawn = {0, last};
    const unsigned bits = MQT_BIT_LENGTH(q - 1);
    const bool pow2 = (q & (q - 1)) == 0;
    const mqt_conversion job = {sum, out, q, 0, pow2 ? bits : bits + 1, gadgets};

    if (pow2) {
        convert_pow2(sum, out, drawn, bits, gadgets);
    } else {
        convert_mod_q(&job, drawn, true);
    }
    mqt_share_zero(sum->share[last], job.planes);
    mqt_bool_set_public(mqt_planes_at(x, planes), 0, job.planes - planes);
    mqt_sec_add(mqt_planes_at(sum, 0), mqt_planes_at(x, 0), job.planes, gadgets);
    if (!pow2) {
        mqt_convert_add_q_back(&job, all_shares, 0, bits);
    }

    uint32_t *collapsed = x->share[last];
    mqt_share_zero(collapsed, MQT_MAX_PLANES);
    mqt_sec_unmask(collapsed, mqt_planes_at(sum, 0), bits, gadgets);
    mqt_convert_to_words(out, collapsed, q, addend);
}

/*
 * The pool serves every share index, but as with any mask, the words that pass through it are the
 * unmasked generator's.
 */
void mqt_sec_draw_arith(mqt_arith out, uint32_t q, mqt_gadgets *gadgets) {
    for (size_t half = 0; half < 2 * (size_t)(MQT_SHARES - 1); half++) {
        const uint32_t *random = mqt_masks_take(&gadgets->masks, MQT_SCALED_WORDS);
        uint32_t *values = out.words + (half >> 1) * out.stride + (half & 1) * (MQT_LANES / 2);
        if (random != NULL) {
            mqt_share_scale_random(values, random, q);
        } else {
            mqt_share_zero(values, MQT_LANES / 2);
        }
    }
}
