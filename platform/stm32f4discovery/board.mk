FAMILY := f4
CLOCKS := 24 168
include $(ROOT)/platform/stm32/stm32.mk
