/* Prints samples for test_distributions.py: y and its shares, then z and attempts of signatures. */
#include <stdio.h>

#include "masked/sampler.h"
#include "support/shares.h"
#include "support/signer.h"

#define SIGNATURES (MQT_K == 1 ? 400 : 150)

static void print_y(mqt_attempt *attempt) {
    for (size_t j = 0; j < MQT_N; j++) {
        const mqt_packed_bool planes = mqt_y_planes(attempt, j / 32);
        const mqt_arith words = mqt_y_words(attempt, 0);
        printf("y %lu %lu", (unsigned long)open_packed(planes, j % 32, MQT_Y_PLANES),
               (unsigned long)open_arith(words, j, MQT_Q));
        for (size_t u = 0; u < MQT_SHARES; u++) {
            const mqt_packed_bool alone = {planes.words + u * planes.stride, 0};
            unsigned long share = 0;
            for (unsigned i = 0; i < MQT_Y_PLANES; i++) {
                share |= (alone.words[i] >> MQT_LANE(j % 32) & 1UL) << i;
            }
            printf(" %lu %lu", share, (unsigned long)(words.words[u * words.stride + j] % MQT_Q));
        }
        printf("\n");
    }
}

int main(void) {
    make_key();
    printf("bounds %ld %ld %ld\n", (long)MQT_Q, (long)MQT_B, (long)MQT_S);
    mqt_attempt *attempt = mqt_attempt_of(&work.attempt);
    const mqt_sampler *sampler = &mqt_direct_sampler;
    CHECK(mqt_attempt_start(attempt, &good_entropy) == MQT_OK);
    CHECK(sampler->start(sampler, attempt, mqt_masked_key_of(&key), digest) == MQT_OK);
    for (unsigned nonce = 1; nonce <= 32768 / MQT_N; nonce++) {
        sampler->sample(sampler, attempt, nonce);
        print_y(attempt);
    }
    for (unsigned i = 0; i < SIGNATURES; i++) {
        printf("attempts %lu\n", (unsigned long)sign_and_verify(&good_entropy).attempts);
        static int32_t z[MQT_N];
        mqt_unpack_z(z, signature, 0, MQT_N);
        for (size_t j = 0; j < MQT_N; j++) {
            printf("z %ld\n", (long)z[j]);
        }
    }
    return 0;
}
