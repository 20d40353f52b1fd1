/* The repeatable hello: lines of name=value that say which firmware this is. */
#ifndef HELLO_H
#define HELLO_H

#include "frame.h"
#include "hal.h"

/* The reply starts with the request's data, so a host can tell it from older replies. */
wire_status hello_send(const frame_request *request, const hal_info *board);

#endif
