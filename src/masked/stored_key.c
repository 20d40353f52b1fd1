/* The stored form of a masked key; docs/stored-keys.md has the bytes. No step combines two shares.
 */
#include <stdbool.h>

#include "fresh.h"
#include "gadgets/boolean.h"
#include "masked_key.h"
#include "shake.h"

#define VERSION 1
#define CHECK_BYTES 16

typedef struct {
    uint8_t magic[8];
    uint8_t version, set, order, reserved;
    uint8_t seed_a[MQT_SEED_BYTES];
    uint8_t key_hash[40];
    uint8_t share_checks[MQT_SHARES][CHECK_BYTES]; /* so shares of two refreshes cannot be mixed */
    uint8_t check[CHECK_BYTES];                    /* of all that comes before it */
} stored_header;

_Static_assert(sizeof(stored_header) == MQT_STORED_HEADER_BYTES, "the header has no padding");
_Static_assert(sizeof(mqt_key_share) == MQT_STORED_SHARE_BYTES, "a share has no padding");

static const uint8_t magic[8] = {0x89, 'M', 'Q', 'T', 'K', '\r', '\n', 0x1a};

/* The check of one share tells nothing: that share is uniform, and far too long to guess. */
MQT_ONE_SHARE static void compute_check(uint8_t check[CHECK_BYTES], const void *bytes,
                                        size_t length) {
    mqt_shake shake;
    mqt_shake_init(&shake, MQT_SHAKE128_RATE);
    mqt_shake_absorb(&shake, bytes, length);
    mqt_shake_squeeze(check, CHECK_BYTES, &shake);
    mqt_end_share_call();
    mqt_wipe(&shake, sizeof shake);
    mqt_wipe_stack();
    mqt_declassify(check, CHECK_BYTES);
}

/* Not inlined, so that the caller's wipe covers its frame. */
__attribute__((noinline)) static bool has_check(const void *bytes, size_t length,
                                                const uint8_t expected[CHECK_BYTES]) {
    uint8_t check[CHECK_BYTES];
    compute_check(check, bytes, length);
    return memcmp(check, expected, CHECK_BYTES) == 0;
}

MQT_ONE_SHARE static void copy_share(void *out, const void *in) {
    memcpy(out, in, sizeof(mqt_key_share));
    mqt_end_share_call();
}

static const mqt_masked_key *filled(const mqt_key *key) {
    return mqt_key_header_of(key)->marker == MQT_KEY_FILLED ? (const void *)key->opaque : NULL;
}

mqt_status mqt_key_store_header(uint8_t header[MQT_STORED_HEADER_BYTES], const mqt_key *key) {
    const mqt_masked_key *masked = filled(key);
    if (masked == NULL) {
        return MQT_ERROR_NO_KEY;
    }
    stored_header *out = (stored_header *)header;
    *out = (stored_header){.version = VERSION, .set = MQT_SET, .order = MQT_ORDER};
    memcpy(out->magic, magic, sizeof magic);
    memcpy(out->seed_a, masked->header.seed_a, sizeof out->seed_a);
    memcpy(out->key_hash, masked->header.key_hash, sizeof out->key_hash);
    for (size_t u = 0; u < MQT_SHARES; u++) {
        compute_check(out->share_checks[u], &masked->shares[u], sizeof(mqt_key_share));
    }
    compute_check(out->check, out, offsetof(stored_header, check));
    return MQT_OK;
}

mqt_status mqt_key_store_share(uint8_t share[MQT_STORED_SHARE_BYTES], const mqt_key *key,
                               unsigned index) {
    const mqt_masked_key *masked = filled(key);
    if (masked == NULL) {
        return MQT_ERROR_NO_KEY;
    }
    if (index >= MQT_SHARES) {
        return MQT_ERROR_LENGTH;
    }
    /* The buffer may hold another share, and overwriting that would leak their difference. */
    mqt_wipe(share, MQT_STORED_SHARE_BYTES);
    copy_share(share, &masked->shares[index]);
    return MQT_OK;
}

mqt_status mqt_key_store(uint8_t stored[MQT_STORED_KEY_BYTES], const mqt_key *key) {
    mqt_status status = mqt_key_store_header(stored, key);
    for (unsigned u = 0; status == MQT_OK && u < MQT_SHARES; u++) {
        status =
            mqt_key_store_share(stored + sizeof(stored_header) + u * sizeof(mqt_key_share), key, u);
    }
    return status;
}

/* The first 12 bytes decide what the rest means, so they are judged before the length. */
static mqt_status check_stored(const uint8_t *stored, size_t length) {
    const stored_header *header = (const stored_header *)stored;
    if (length < offsetof(stored_header, seed_a)) {
        return MQT_ERROR_LENGTH;
    }
    if (memcmp(stored, magic, sizeof magic) != 0) {
        return MQT_ERROR_NOT_A_STORED_KEY;
    }
    if (stored[offsetof(stored_header, version)] != VERSION) {
        return MQT_ERROR_STORED_VERSION;
    }
    if (stored[offsetof(stored_header, set)] != MQT_SET ||
        stored[offsetof(stored_header, order)] != MQT_ORDER) {
        return MQT_ERROR_STORED_SET_OR_ORDER;
    }
    if (length != MQT_STORED_KEY_BYTES) {
        return MQT_ERROR_LENGTH;
    }
    bool intact = has_check(header, offsetof(stored_header, check), header->check);
    for (size_t u = 0; intact && u < MQT_SHARES; u++) {
        intact = has_check(stored + sizeof *header + u * sizeof(mqt_key_share),
                           sizeof(mqt_key_share), header->share_checks[u]);
    }
    return intact ? MQT_OK : MQT_ERROR_STORED_DAMAGED;
}

static mqt_status load_and_refresh(mqt_masked_key *key, const uint8_t *stored,
                                   mqt_gadgets *gadgets) {
    const stored_header *header = (const stored_header *)stored;
    for (size_t u = 0; u < MQT_SHARES; u++) {
        copy_share(&key->shares[u], stored + sizeof *header + u * sizeof(mqt_key_share));
    }
    for (unsigned i = 0; i <= MQT_K; i++) {
        mqt_sec_refresh16(mqt_key_polynomial_shares(key, i), MQT_N / 2, gadgets);
    }
    mqt_sec_refresh(mqt_key_seed_y_shares(key), MQT_SEED_WORDS, gadgets);
    mqt_key_header_fill(&key->header, header->seed_a, header->key_hash);
    return gadgets->masks.error;
}

mqt_status mqt_key_load(mqt_key *key, const uint8_t *stored, size_t length,
                        const mqt_entropy *entropy, mqt_load_workspace *work) {
    struct {
        mqt_fresh fresh;
        mqt_gadgets gadgets;
    } *loader = (void *)work->opaque;
    _Static_assert(sizeof *loader <= sizeof *work, "MQT_LOAD_WORKSPACE_BYTES is too small");

    mqt_status status = check_stored(stored, length);
    if (status == MQT_OK) {
        mqt_fresh_start(&loader->fresh, entropy);
        status = mqt_masks_start(&loader->gadgets.masks, mqt_fresh_draw, &loader->fresh);
    }
    if (status == MQT_OK) {
        status = load_and_refresh(mqt_masked_key_of(key), stored, &loader->gadgets);
    }
    mqt_wipe(work, sizeof *work);
    mqt_wipe_stack();
    return status;
}
