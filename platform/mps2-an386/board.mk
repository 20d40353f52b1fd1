$(if $(CLOCK),$(error mps2-an386 has no clock to set))

include $(ROOT)/platform/cortex-m/common.mk

BOARD_SOURCES += platform/mps2-an386/mps2_hal.c
