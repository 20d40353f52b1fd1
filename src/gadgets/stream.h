/*
 * A stream of random words: ChaCha8, which replaces its key with its own output every 8 blocks
 * (Bernstein's fast key erasure). The generator is not itself masked.
 */
#ifndef MQT_GADGETS_STREAM_H
#define MQT_GADGETS_STREAM_H

#include <stddef.h>
#include <stdint.h>

#define MQT_STREAM_KEY_WORDS 8
#define MQT_BATCH_SPACE 128
#define MQT_BATCH_WORDS (MQT_BATCH_SPACE - MQT_STREAM_KEY_WORDS)

/* Gives MQT_BATCH_WORDS words and moves the key on. The rest of `out` is not for use. */
void mqt_stream_batch(uint32_t out[MQT_BATCH_SPACE], uint32_t key[MQT_STREAM_KEY_WORDS]);

/* Fill `key`, then call mqt_stream_start. */
typedef struct {
    uint32_t key[MQT_STREAM_KEY_WORDS];
    uint32_t next;
    uint32_t batch[MQT_BATCH_SPACE];
} mqt_stream;

void mqt_stream_start(mqt_stream *stream);

/* The words count as one share: a stream serves one share index. */
void mqt_stream_read(mqt_stream *stream, uint32_t *out, size_t count);

#endif
