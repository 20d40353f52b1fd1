#include "masks.h"

#include "sharewise.h"

#ifdef MQT_MASKS_FROM_SOURCE
#define SOURCE_DRAW_WORDS 64

static void extend_pool(mqt_masks *masks) {
    masks->error = masks->source(masks->context, masks->pool + masks->end, SOURCE_DRAW_WORDS);
    mqt_end_share();
    masks->end += SOURCE_DRAW_WORDS;
}
#else
static void extend_pool(mqt_masks *masks) {
    mqt_stream_batch(masks->pool + masks->end, masks->key);
    masks->end += MQT_BATCH_WORDS;
}
#endif

int mqt_masks_start(mqt_masks *masks, mqt_mask_source *source, void *context) {
    masks->next = masks->end = masks->handed_out = 0;
    masks->source = source;
    masks->context = context;
#ifdef MQT_MASKS_FROM_SOURCE
    masks->error = 0;
#else
    masks->error = source(context, masks->key, MQT_STREAM_KEY_WORDS);
    masks->handed_out = MQT_STREAM_KEY_WORDS;
#endif
    return masks->error;
}

/* Kept apart, so that the usual call of mqt_masks_take saves no registers. */
__attribute__((noinline)) static const uint32_t *refill_and_take(mqt_masks *masks, size_t count) {
    masks->end -= masks->next;
    mqt_share_copy(masks->pool, masks->pool + masks->next, masks->end);
    while (masks->error == 0 && masks->end < count) {
        extend_pool(masks);
    }
    if (masks->error != 0) {
        masks->next = masks->end = 0;
        return NULL;
    }
    masks->next = (uint32_t)count;
    return masks->pool;
}

const uint32_t *mqt_masks_take(mqt_masks *masks, size_t count) {
    masks->handed_out += (uint32_t)count;
    if (masks->next + count > masks->end) {
        return refill_and_take(masks, count);
    }
    const uint32_t *words = masks->pool + masks->next;
    masks->next += (uint32_t)count;
    return words;
}
