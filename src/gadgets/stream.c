#include "stream.h"

#include "chacha.h"
#include "shares.h"
#include "sharewise.h"

void mqt_stream_batch(uint32_t out[MQT_BATCH_SPACE], uint32_t key[MQT_STREAM_KEY_WORDS]) {
    mqt_chacha8_blocks(out, key, MQT_BATCH_SPACE / 16);
    mqt_end_share();
    mqt_share_copy(key, out + MQT_BATCH_WORDS, MQT_STREAM_KEY_WORDS);
}

void mqt_stream_start(mqt_stream *stream) {
    stream->next = MQT_BATCH_WORDS;
}

/* Kept apart, so that the usual read saves no registers. */
__attribute__((noinline)) static void read_across_batches(mqt_stream *stream, uint32_t *out,
                                                          size_t count) {
    while (count > 0) {
        if (stream->next == MQT_BATCH_WORDS) {
            mqt_stream_batch(stream->batch, stream->key);
            stream->next = 0;
        }
        const size_t left = MQT_BATCH_WORDS - stream->next;
        const size_t piece = count < left ? count : left;
        mqt_share_copy(out, stream->batch + stream->next, piece);
        stream->next += (uint32_t)piece;
        out += piece;
        count -= piece;
    }
}

void mqt_stream_read(mqt_stream *stream, uint32_t *out, size_t count) {
    const uint32_t next = stream->next;
    if (count > MQT_BATCH_WORDS - next) {
        read_across_batches(stream, out, count);
    } else {
        stream->next = next + (uint32_t)count;
        mqt_share_copy(out, stream->batch + next, count);
    }
}
