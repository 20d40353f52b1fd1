/* The HAL of every STM32 board, on either driver. entropy.c holds the rest. */
#include "hal.h"

#include "driver.h"

enum {
    GUARD_LOG2_BYTES = 16
};

extern char stack_limit[]; /* the linker script puts it at the start of a bank of RAM */

static uint64_t cycles;

/* Closes the addresses below the stack, so that an overflow is a fault, and is reported. */
static void guard_stack(void) {
    MPU_RNR = 0;
    MPU_RBAR = (uintptr_t)stack_limit - (1U << GUARD_LOG2_BYTES);
    /* Access bits of zero allow nothing. */
    MPU_RASR = MPU_RASR_ATTR_XN | (GUARD_LOG2_BYTES - 1) << 1 | MPU_RASR_ENABLE;
    MPU_CTRL = MPU_CTRL_PRIVDEFENA | MPU_CTRL_ENABLE;
    complete_writes();
}

static bool start_counter(void) {
    SCS_DEMCR |= SCS_DEMCR_TRCENA;
    DWT_CYCCNT = 0;
    DWT_CTRL |= DWT_CTRL_CYCCNTENA;
    complete_writes();
    return DWT_CYCCNT != 0;
}

const hal_info *hal_start(void) {
    static hal_info info = {.board = BOARD_NAME, .driver = DRIVER_NAME};
    guard_stack();
    info.problem = driver_start_clocks();
    info.clock_hz = info.problem ? RESET_HZ : CORE_HZ;
    driver_start_pins(info.problem ? RESET_HZ : SERIAL_BUS_HZ);
    info.counter_unit = start_counter() ? HAL_COUNTS_CYCLES : HAL_COUNTS_NOTHING;
    return &info;
}

/*
 * Widens the DWT's 32 bits without an interrupt, which would push shares onto the stack. So it
 * must be read every 2^32 cycles, which is 25 s at 168 MHz.
 */
uint64_t hal_counter(void) {
    cycles += (uint32_t)(DWT_CYCCNT - (uint32_t)cycles);
    return cycles;
}

int hal_read_byte(void) {
    for (;;) {
        const int byte = driver_receive();
        if (byte >= 0) {
            return byte;
        }
        (void)hal_counter();
    }
}

void hal_write(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        driver_send(bytes[i]);
    }
}

void hal_trigger(bool raised) {
    driver_trigger(raised);
}
