/* STM32F405, F407 and F415 with 1 MiB of flash. */
MEMORY {
    flash (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
    sram (rw)  : ORIGIN = 0x20000000, LENGTH = 128K
    ccm (rw)   : ORIGIN = 0x10000000, LENGTH = 64K
}
REGION_ALIAS("second_bank", ccm);
