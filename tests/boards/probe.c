/* Stands in for the command loop, so that a test can call the HAL and touch any register. */
#include "hal.h"

#include <string.h>

/* A request is a letter and two words. */
enum {
    MAX_ENTROPY = 4096
};

static uint8_t entropy[MAX_ENTROPY] HAL_SECOND_BANK;

static uint32_t read_word(void) {
    uint32_t word = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        word |= (uint32_t)hal_read_byte() << shift;
    }
    return word;
}

static void reply(uint64_t value) {
    hal_write((const uint8_t *)&value, sizeof value);
}

static void reply_text(const char *text) {
    hal_write((const uint8_t *)text, strlen(text) + 1);
}

static void reply_entropy(size_t length) {
    hal_trigger(true);
    const int failed = hal_entropy(NULL, entropy, length);
    hal_trigger(false);
    reply(failed != 0);
    hal_write(entropy, length);
}

/* NOLINTNEXTLINE(misc-no-recursion): it is meant to eat the stack */
__attribute__((noinline)) static uint32_t descend(uint32_t levels) {
    volatile uint32_t frame[64];
    frame[0] = levels;
    frame[1] = levels ? descend(levels - 1) : 0;
    return frame[0] + frame[1];
}

static volatile uint32_t *at(uint32_t address) {
    return (volatile uint32_t *)(uintptr_t)address;
}

_Noreturn void firmware_fault(uint32_t exception, uint32_t fault_status, uint32_t pc) {
    reply(exception);
    reply(fault_status);
    reply(pc);
    for (;;) {
        (void)hal_read_byte();
    }
}

int main(void) {
    const hal_info *info = hal_start();
    for (;;) {
        const int letter = hal_read_byte();
        const uint32_t first = read_word();
        const uint32_t second = read_word();
        switch (letter) {
        case 'h':
            reply(info->clock_hz);
            reply_text(info->driver);
            reply_text(info->problem ? info->problem : "");
            break;
        case 'c':
            reply(hal_counter());
            break;
        case 'e':
            reply_entropy(first);
            break;
        case 'd':
            hal_stack_paint();
            (void)descend(first);
            reply(hal_stack_used());
            break;
        case 'r':
            reply(*at(first));
            break;
        case 'w':
            *at(first) = second;
            break;
        default:
            break;
        }
    }
}
