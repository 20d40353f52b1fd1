#include "check.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t random_state = 1;
static uint32_t transcript;

void check_failed(const char *file, int line, const char *condition) {
    printf("FAILED %s:%d: %s\n", file, line, condition);
    exit(1);
}

void test_seed(uint64_t seed) {
    random_state = seed;
}

/* SplitMix64, by Steele, Lea and Flood. */
uint32_t test_random(void) {
    uint64_t mixed = random_state += 0x9e3779b97f4a7c15u;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9u;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebu;
    return (uint32_t)(mixed ^ (mixed >> 31));
}

void test_random_bytes(void *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        ((uint8_t *)out)[i] = (uint8_t)test_random();
    }
}

int test_entropy(void *unused, uint8_t *out, size_t length) {
    (void)unused;
    test_random_bytes(out, length);
    return 0;
}

void transcript_add(const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        transcript =
            (transcript ^ ((const uint8_t *)bytes)[i] ^ (transcript >> 15)) * 0x01000193u + 1;
    }
}

void transcript_print(const char *label) {
    printf("%s %08lx\n", label, (unsigned long)transcript);
    transcript = 0;
}
