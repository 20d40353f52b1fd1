/* A stored key comes back whole and refreshed, and anything else is refused with its cause. */
#include <string.h>

#include "support/signer.h"

static uint8_t buffer[MQT_STORED_KEY_BYTES + 2];
static uint8_t *const stored = buffer + 1; /* unaligned */
static uint8_t again[MQT_STORED_KEY_BYTES];
static mqt_load_workspace load_work;

static void expect_refusal(size_t length, const mqt_entropy *entropy, mqt_status cause) {
    static mqt_key before;
    before = key;
    CHECK(mqt_key_load(&key, stored, length, entropy, &load_work) == cause);
    CHECK(memcmp(key.opaque, before.opaque, sizeof key.opaque) == 0);
}

static void test_damage(void) {
    for (size_t at = 0; at < MQT_STORED_KEY_BYTES; at += at < MQT_STORED_HEADER_BYTES ? 1 : 97) {
        const mqt_status cause = at < 8    ? MQT_ERROR_NOT_A_STORED_KEY
                                 : at == 8 ? MQT_ERROR_STORED_VERSION
                                 : at < 11 ? MQT_ERROR_STORED_SET_OR_ORDER
                                           : MQT_ERROR_STORED_DAMAGED;
        stored[at] ^= 0x10;
        expect_refusal(MQT_STORED_KEY_BYTES, &good_entropy, cause);
        stored[at] ^= 0x10;
    }
    const size_t lengths[] = {0, 11, 12, MQT_STORED_KEY_BYTES - 1, MQT_STORED_KEY_BYTES + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        expect_refusal(lengths[i], &good_entropy, MQT_ERROR_LENGTH);
    }
    expect_refusal(MQT_STORED_KEY_BYTES, NULL, MQT_ERROR_ENTROPY_FAILED);
}

int main(void) {
    CHECK(mqt_key_store(stored, &key) == MQT_ERROR_NO_KEY);
    make_key();
    CHECK(mqt_key_store_share(again, &key, MQT_ORDER + 1) == MQT_ERROR_LENGTH);
    CHECK(mqt_key_store(stored, &key) == MQT_OK);
    transcript_add(stored, MQT_STORED_KEY_BYTES);
    transcript_print("stored");
    test_damage();

    test_random_bytes(&key, sizeof key);
    CHECK(mqt_key_load(&key, stored, MQT_STORED_KEY_BYTES, &good_entropy, &load_work) == MQT_OK);
    CHECK(mqt_key_store(again, &key) == MQT_OK);
    for (size_t at = MQT_STORED_HEADER_BYTES; at < MQT_STORED_KEY_BYTES; at += 4) {
        CHECK(memcmp(again + at, stored + at, 4) != 0);
    }
    sign_and_verify(&good_entropy);

    /* A share of the same key, from another refresh. */
    memcpy(stored + MQT_STORED_HEADER_BYTES, again + MQT_STORED_HEADER_BYTES,
           MQT_STORED_SHARE_BYTES);
    expect_refusal(MQT_STORED_KEY_BYTES, &good_entropy, MQT_ERROR_STORED_DAMAGED);
    return 0;
}
