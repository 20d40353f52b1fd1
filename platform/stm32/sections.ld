/* Follows f4.ld or l4.ld. Symbols have the names that libopencm3's start-up code expects. */
EXTERN(vector_table)
ENTRY(reset_handler)

STACK_BYTES = 8K;

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text*)
        *(.rodata*)
        . = ALIGN(4);
        __preinit_array_start = .; __preinit_array_end = .;
        __init_array_start = .; __init_array_end = .;
        __fini_array_start = .; __fini_array_end = .;
    } > flash
    .ARM.exidx : { *(.ARM.exidx*) } > flash

    /* First in its bank: an overflow leaves RAM for the MPU's guard, and harms no object. */
    .stack (NOLOAD) : {
        _stack_bottom = .;
        . += STACK_BYTES;
        _stack = .;
    } > second_bank
    .second_bank (NOLOAD) : { *(.second_bank*) } > second_bank

    .data : ALIGN(8) {
        _data = .;
        *(.data*)
        . = ALIGN(8);
        _edata = .;
    } > sram AT > flash
    _data_loadaddr = LOADADDR(.data);
    .bss (NOLOAD) : {
        *(.bss*)
        *(COMMON)
        . = ALIGN(4);
        _ebss = .;
    } > sram
}

ASSERT(_stack_bottom == ORIGIN(second_bank), "the stack must begin its bank")
ASSERT(_ebss <= ORIGIN(sram) + LENGTH(sram) &&
       _stack + SIZEOF(.second_bank) <= ORIGIN(second_bank) + LENGTH(second_bank),
       "the firmware does not fit this board's RAM; nucleo-l4r5zi has the most, 640 KiB")
