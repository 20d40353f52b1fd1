/* The HAL of every STM32 board, on either driver. entropy.c and stack.c hold the rest. */
#include "hal.h"

#include "driver.h"
#include "stack.h"

static uint64_t cycles;

static bool start_counter(void) {
    SCS_DEMCR |= SCS_DEMCR_TRCENA;
    DWT_CYCCNT = 0;
    DWT_CTRL |= DWT_CTRL_CYCCNTENA;
    complete_writes();
    return DWT_CYCCNT != 0;
}

const hal_info *hal_start(void) {
    static hal_info info = {.board = BOARD_NAME, .driver = DRIVER_NAME};
    stack_guard();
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
