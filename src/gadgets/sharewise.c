#include "sharewise.h"

#include "shares.h"

/* Keeps a loop from becoming a C library call, whose registers and stack we do not control. */
#define KEEP_LOOP() __asm__ volatile("" ::: "memory")
#define UNROLL_4 _Pragma("GCC unroll 4")
#define UNROLL_8 _Pragma("GCC unroll 8")
#define UNROLL_32 _Pragma("GCC unroll 32")

/* 0 if bit 31 is set, else q. Hidden on both sides, or the compiler could make it a branch. */
static inline uint32_t q_unless_negative(uint32_t value, uint32_t q) {
    uint32_t mask;
#ifdef __thumb2__
    __asm__("bic %0, %2, %1, asr #31" : "=r"(mask) : "r"(value), "r"(q));
    return mask;
#else
    __asm__("" : "+r"(value));
    mask = 0u - (value >> 31);
    __asm__("" : "+r"(mask));
    return q & ~mask;
#endif
}

/*
 * out[i] = step(in[i], ...) for 32 values. A load takes two cycles, but one behind another, which
 * beats the LDRD that a compiler would make of two.
 */
#define MAP(out, in, step, ...)                                                                    \
    UNROLL_8 for (size_t i = 0; i < 32; i += 4) {                                                  \
        const uint32_t first = (in)[i];                                                            \
        KEEP_LOOP();                                                                               \
        const uint32_t second = (in)[i + 1];                                                       \
        KEEP_LOOP();                                                                               \
        const uint32_t third = (in)[i + 2];                                                        \
        KEEP_LOOP();                                                                               \
        const uint32_t fourth = (in)[i + 3];                                                       \
        KEEP_LOOP();                                                                               \
        (out)[i] = step(first, __VA_ARGS__);                                                       \
        KEEP_LOOP();                                                                               \
        (out)[i + 1] = step(second, __VA_ARGS__);                                                  \
        KEEP_LOOP();                                                                               \
        (out)[i + 2] = step(third, __VA_ARGS__);                                                   \
        KEEP_LOOP();                                                                               \
        (out)[i + 3] = step(fourth, __VA_ARGS__);                                                  \
    }

MQT_ONE_SHARE void mqt_share_copy(uint32_t *out, const uint32_t *in, size_t count) {
#ifdef __thumb2__
    /* Compilers do not choose the multiple transfers, which take a third of the time. */
#define COPY(registers)                                                                            \
    __asm__ volatile("ldm %0!, {" registers "}\n stm %1!, {" registers "}"                         \
                     : "+r"(in), "+r"(out)::"r3", "r4", "r12", "lr", "memory")
    for (; count >= 16; count -= 16) {
        UNROLL_4 for (unsigned i = 0; i < 4; i++) {
            COPY("r3, r4, r12, lr");
        }
    }
    for (; count >= 4; count -= 4) {
        COPY("r3, r4, r12, lr");
    }
    if (count >= 2) {
        COPY("r3, r4");
        count -= 2;
    }
#endif
    for (; count > 0; count--) {
        *out++ = *in++;
        KEEP_LOOP();
    }
    mqt_end_share();
}

void mqt_share_zero(uint32_t *out, size_t count) {
    for (; count >= 4; count -= 4) {
        UNROLL_4 for (unsigned i = 0; i < 4; i++) {
            *out++ = 0;
            KEEP_LOOP();
        }
    }
    for (; count > 0; count--) {
        *out++ = 0;
        KEEP_LOOP();
    }
}

MQT_ONE_SHARE void mqt_share_xor(uint32_t *x, const uint32_t *y, size_t count) {
    UNROLL_4
    for (size_t i = 0; i < count; i++) {
        x[i] ^= y[i];
    }
    mqt_end_share();
}

MQT_ONE_SHARE void mqt_share_xor_word(uint32_t *x, const uint32_t *word, size_t count) {
    const uint32_t value = *word;
    UNROLL_4
    for (size_t i = 0; i < count; i++) {
        x[i] ^= value;
    }
    mqt_end_share();
}

MQT_ONE_SHARE void mqt_share_keep_lanes(uint32_t *out, const uint32_t *in, uint32_t lanes) {
    *out = *in & lanes;
    mqt_end_share();
}

MQT_ONE_SHARE void mqt_share_rotate(uint32_t *out, const uint32_t *in, unsigned lanes) {
    *out = *in >> lanes | *in << (32 - lanes);
    mqt_end_share();
}

static inline uint32_t spread_bit(uint32_t value, unsigned bit) {
    return (uint32_t)((int32_t)(value << (31 - bit)) >> 31);
}

MQT_ONE_SHARE void mqt_share_select(uint32_t planes[32], const uint32_t *bit, uint32_t scaled,
                                    uint32_t constant) {
    const uint32_t lanes = *bit;
    if (constant == 0) { /* so it is for all shares but one */
        UNROLL_32
        for (unsigned i = 0; i < 32; i++) {
            planes[i] = lanes & spread_bit(scaled, i);
            KEEP_LOOP();
        }
    } else {
        UNROLL_32
        for (unsigned i = 0; i < 32; i++) {
            planes[i] = (lanes & spread_bit(scaled, i)) ^ spread_bit(constant, i);
            KEEP_LOOP();
        }
    }
    mqt_end_share();
}

#define PLUS(x, addend) ((x) + (addend))

MQT_ONE_SHARE void mqt_share_add(uint32_t x[32], uint32_t addend) {
    MAP(x, x, PLUS, addend)
    mqt_end_share();
}

static inline uint32_t add_halves(uint32_t x, uint32_t y) {
#ifdef __ARM_FEATURE_SIMD32
    __asm__("uadd16 %0, %0, %1" : "+r"(x) : "r"(y));
    return x;
#else
    return ((x + y) & 0xffffu) | ((x >> 16) + (y >> 16)) << 16;
#endif
}

MQT_ONE_SHARE void mqt_share_add_halves(uint32_t x[16], const uint32_t addends[16]) {
    UNROLL_8
    for (size_t i = 0; i < 16; i++) {
        x[i] = add_halves(x[i], addends[i]);
        KEEP_LOOP();
    }
    mqt_end_share();
}

static inline uint32_t add_mod_minus_q(uint32_t x, uint32_t addend_minus_q, uint32_t q) {
    const uint32_t sum = x + addend_minus_q;
    return sum - q_unless_negative(sum, q);
}

MQT_ONE_SHARE void mqt_share_add_mod_minus_q(uint32_t out[32], const uint32_t in[32],
                                             uint32_t addend, uint32_t q) {
    MAP(out, in, add_mod_minus_q, addend - q, q)
    mqt_end_share();
}

static inline uint32_t subtract_from(uint32_t x, uint32_t minuend, uint32_t q) {
    return minuend - x + q - q_unless_negative(minuend - x, q);
}

MQT_ONE_SHARE void mqt_share_subtract_from(uint32_t x[32], uint32_t minuend, uint32_t q) {
    MAP(x, x, subtract_from, minuend, q)
    mqt_end_share();
}

/* Multiplies one word of a long number by q, and returns the carry. */
__attribute__((always_inline)) static inline uint32_t times_q(uint32_t *word, uint32_t q,
                                                              uint32_t carry) {
#ifdef __ARM_FEATURE_SIMD32
    __asm__("umaal %0, %1, %0, %2" : "+r"(*word), "+r"(carry) : "r"(q - 1));
    return carry;
#else
    const uint64_t product = (uint64_t)*word * q + carry;
    *word = (uint32_t)product;
    return (uint32_t)(product >> 32);
#endif
}

/* Five words are a fraction, and the four values are its first digits in base q. */
MQT_ONE_SHARE void mqt_share_scale_random(uint32_t out[16], const uint32_t random[MQT_SCALED_WORDS],
                                          uint32_t q) {
    for (const uint32_t *end = out + 16; out < end; random += 5) {
        uint32_t a = random[0];
        uint32_t b = random[1];
        uint32_t c = random[2];
        uint32_t d = random[3];
        uint32_t e = random[4];
        UNROLL_4
        for (unsigned digit = 0; digit < 4; digit++) {
            *out++ =
                times_q(&e, q, times_q(&d, q, times_q(&c, q, times_q(&b, q, times_q(&a, q, 0)))));
            KEEP_LOOP();
        }
    }
    mqt_end_share();
}
