FAMILY := l4
CLOCKS := 20
include $(ROOT)/platform/stm32/stm32.mk
