/* The guard below the stack, and the way from a fault to the firmware's report. */
#ifndef STACK_H
#define STACK_H

void stack_guard(void);

/* The name is libopencm3's. No other fault handler is enabled, so every fault ends here. */
void hard_fault_handler(void);

#endif
