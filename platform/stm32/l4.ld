/* STM32L4R5ZI. Its three banks of RAM adjoin. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 2048K
    sram (rw)  : ORIGIN = 0x20000000, LENGTH = 640K
}
REGION_ALIAS("second_bank", sram);
