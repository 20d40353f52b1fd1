/* All that differs between the builds. Either release/ or test/ is linked, never both. */
#ifndef BUILD_H
#define BUILD_H

#include "operation.h"

extern const char build_name[];
extern const mqt_entropy build_entropy;

/* The operations that only this build has. NULL past the last. */
const operation *build_operation_at(size_t index);

#endif
