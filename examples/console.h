/* Text on the board's serial port. */
#ifndef EXAMPLES_CONSOLE_H
#define EXAMPLES_CONSOLE_H

#include <stddef.h>
#include <stdint.h>

void console_line(const char *text);
void console_hex_line(const char *label, const uint8_t *bytes, size_t length);

/* Prints the line, then stays here until a reset. */
_Noreturn void console_halt(const char *text);

#endif
