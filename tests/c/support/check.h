/* What the C test programs share. They run natively, and on QEMU through semihosting. */
#ifndef CHECK_H
#define CHECK_H

#include <stddef.h>
#include <stdint.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))
_Noreturn void check_failed(const char *file, int line, const char *condition);

/* A seeded generator for test inputs, the same on every platform. */
void test_seed(uint64_t seed);
uint32_t test_random(void);
void test_random_bytes(void *out, size_t length);
/* The same generator as an mqt_entropy source. */
int test_entropy(void *unused, uint8_t *out, size_t length);

/* Folds results into a checksum. Equal printouts from two builds show equal results. */
void transcript_add(const void *bytes, size_t length);
void transcript_print(const char *label);

/* Calls function(a, b, c, d). On Cortex-M4 it fails if r4-r11 or sp come back changed. */
typedef void (*any_function)(void);
#ifdef __arm__
void call_checking_abi(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, any_function function);
#define CHECK_ABI(function, a, b, c, d)                                                            \
    call_checking_abi((uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d),              \
                      (any_function)(function))
#endif

#endif
