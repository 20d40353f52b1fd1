BOARD_SOURCES := platform/native/native_hal.c
BOARD_CFLAGS := -D_DEFAULT_SOURCE
