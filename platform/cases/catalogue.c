#include "cases.h"

static const case_group *const groups[] = {
    NULL,
};

const test_case *case_at(size_t index) {
    for (const case_group *const *group = groups; *group != NULL; group++) {
        if (index < (*group)->count) {
            return &(*group)->cases[index];
        }
        index -= (*group)->count;
    }
    return NULL;
}
