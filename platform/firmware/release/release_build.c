/* The release build takes entropy from the board alone, and adds no operation. */
#include "firmware/build.h"
#include "hal.h"

const char build_name[] = "release";
const mqt_entropy build_entropy = {hal_entropy, NULL};

const operation *build_operation_at(size_t index) {
    (void)index;
    return NULL;
}
