# What the STM32 boards share. A board.mk sets FAMILY (f4 or l4) and CLOCKS (MHz, default first).

CLOCK ?= $(firstword $(CLOCKS))
$(call one_of,CLOCK,$(CLOCKS))

DRIVER := $(if $(OPENCM3_DIR),opencm3,registers)
BOARD_SOURCES := $(addprefix platform/stm32/,hal.c entropy.c stack.c \
                   $(DRIVER)/clocks_$(FAMILY).c $(DRIVER)/pins.c)
BOARD_CFLAGS := -DSTM32$(subst f,F,$(subst l,L,$(FAMILY))) -DCLOCK_MHZ=$(CLOCK) \
                $(addprefix -I$(ROOT)/platform/,$(PLATFORM) stm32 stm32/$(DRIVER))
BOARD_LINK_DEPS := $(ROOT)/platform/stm32/$(FAMILY).ld $(ROOT)/platform/stm32/sections.ld
BOARD_LDFLAGS := -nostartfiles --specs=nano.specs $(addprefix -T,$(BOARD_LINK_DEPS))

ifeq ($(DRIVER),registers)
BOARD_SOURCES += platform/stm32/registers/start.c
else
BOARD_LDLIBS := $(OPENCM3_DIR)/lib/libopencm3_stm32$(FAMILY).a
BOARD_CFLAGS += -isystem $(OPENCM3_DIR)/include
BOARD_LINK_DEPS += $(BOARD_LDLIBS)
$(if $(word 2,$(OPENCM3_DIR)),$(error OPENCM3_DIR must not contain a space))
$(if $(wildcard $(BOARD_LDLIBS)),,$(error OPENCM3_DIR=$(OPENCM3_DIR) is not a built libopencm3: \
    run `make TARGETS=stm32/$(FAMILY)` there, or unset it))
endif
