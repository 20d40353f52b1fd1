/* From reset to main. No interrupt is ever enabled, so the table ends at the hard fault. */
#include <string.h>

#include "driver.h"
#include "stack.h"

extern char _data_loadaddr[], _data[], _edata[], _ebss[], _stack[]; /* NOLINT: the linker's */

int main(void);
void reset_handler(void);

__attribute__((section(".vectors"))) const struct {
    void *stack;
    void (*reset)(void);
    void (*nmi)(void);
    void (*hard_fault)(void);
} vector_table = {_stack, reset_handler, hard_fault_handler, hard_fault_handler};

void reset_handler(void) {
    SCB_CPACR |= SCB_CPACR_FPU;
    complete_writes();
    memcpy(_data, _data_loadaddr, (uintptr_t)_edata - (uintptr_t)_data);
    memset(_edata, 0, (uintptr_t)_ebss - (uintptr_t)_edata);
    (void)main();
}
