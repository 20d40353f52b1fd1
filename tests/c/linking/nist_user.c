/* NIST's interface as pqm4 drives it: in place, unaligned, and with empty messages. */
#include <string.h>

#include "nist/api.h"
#include "randombytes.h"
#include "support/check.h"

#define LONGEST 3000

static int source_status;
static uint8_t pk_buffer[CRYPTO_PUBLICKEYBYTES + 1];
static uint8_t sk_buffer[CRYPTO_SECRETKEYBYTES + 1];
static uint8_t buffer[CRYPTO_BYTES + LONGEST + 1];
static uint8_t message[LONGEST];
static uint8_t *const pk = pk_buffer + 1;
static uint8_t *const sk = sk_buffer + 1;
static uint8_t *const sm = buffer + 1;

int randombytes(uint8_t *out, size_t length) {
    test_random_bytes(out, length);
    return source_status;
}

static void check_round_trip(size_t length) {
    MQT_NIST_LENGTH smlen = 0;
    MQT_NIST_LENGTH mlen = 1;
    test_random_bytes(message, length);
    memcpy(sm, message, length);

    source_status = -1;
    CHECK(crypto_sign(sm, &smlen, sm, length, sk) == -1);
    CHECK(smlen == 0 && memcmp(sm, message, length) == 0);
    source_status = 0;
    CHECK(crypto_sign(sm, &smlen, sm, length, sk) == 0);
    CHECK(smlen == CRYPTO_BYTES + length && memcmp(sm + CRYPTO_BYTES, message, length) == 0);

    CHECK(crypto_sign_open(sm, &mlen, sm, smlen - 1, pk) == -1 && mlen == 0);
    sm[smlen - 1] ^= 1;
    CHECK(crypto_sign_open(sm, &mlen, sm, smlen, pk) == -1);
    sm[smlen - 1] ^= 1;
    CHECK(crypto_sign_open(sm, &mlen, sm, smlen, pk) == 0);
    CHECK(mlen == length && memcmp(sm, message, length) == 0);
}

int main(void) {
    test_seed(5);
    source_status = -1;
    CHECK(crypto_sign_keypair(pk, sk) == -1);
    source_status = 0;
    CHECK(crypto_sign_keypair(pk, sk) == 0);
    check_round_trip(0);
    check_round_trip(59);
    check_round_trip(LONGEST);
    return 0;
}
