/*
 * Looks for a set of up to three probes that no allowed view of the inputs can simulate.
 *
 * A table is a Boolean function: for each value of the inputs, a row with a bit for each value of
 * the masks. The joint distribution of some bits is fixed by the biases of all their XORs, so a
 * view simulates them if and only if it determines the weight of each XOR's row.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* simulation.py has the same structure. Sets of views are bit masks. */
typedef struct {
    uint32_t rows, row_words, views, probes, output_tables, max_probes;
    const uint32_t *twins;   /* [view][row]: the first row that looks the same in that view */
    const uint64_t *wider;   /* [view]: the views that show at least as much */
    const uint64_t *tables;  /* for each probe, every nonzero XOR of its bits */
    const uint32_t *first;   /* [probes + 1]: where a probe's tables start */
    const uint64_t *outputs; /* every XOR of the observed outputs' bits, zero included */
    const uint64_t *allowed; /* [number of probes]: the views that the simulator may use */
    uint32_t *found;
    uint64_t sets_tried;
} problem;

/* Returns the number of probes in `found`, -1 if every set can be simulated, -2 without memory. */
int find_failure(problem *job);

typedef struct {
    problem *job;
    size_t words;
    uint32_t chosen[3];
    uint32_t *weights;
    uint64_t *sums; /* a table for each depth */
} search;

static bool determines(const search *self, uint32_t view) {
    const uint32_t *twins = self->job->twins + (size_t)view * self->job->rows;
    for (size_t row = 0; row < self->job->rows; row++) {
        if (self->weights[row] != self->weights[twins[row]]) {
            return false;
        }
    }
    return true;
}

/* Those of `views` that determine the bias of a ^ b. */
static uint64_t simulating(const search *self, const uint64_t *a, const uint64_t *b,
                           uint64_t views) {
    const size_t rows = self->job->rows;
    const size_t row_words = self->job->row_words;
    uint32_t *restrict weights = self->weights;
    for (size_t row = 0; row < rows; row++) {
        weights[row] = (uint32_t)__builtin_popcountll(a[row] ^ b[row]);
    }
    for (size_t word = 1; word < row_words; word++) { /* a table is stored by columns */
        for (size_t row = 0, at = word * rows; row < rows; row++, at++) {
            weights[row] += (uint32_t)__builtin_popcountll(a[at] ^ b[at]);
        }
    }
    uint32_t varies = 0;
    for (size_t row = 0; row < rows; row++) {
        varies |= weights[row] ^ weights[0];
    }
    uint64_t good = varies ? 0 : views;
    for (uint32_t view = 0; view < self->job->views; view++) {
        if ((views & ~good) >> view & 1 && determines(self, view)) {
            good |= self->job->wider[view] & views;
        }
    }
    return good;
}

/* Narrows `views` by each XOR of `sum` and something from each chosen probe from `depth` on. */
/* NOLINTNEXTLINE(misc-no-recursion): at most three levels */
static uint64_t narrow(const search *self, const uint64_t *sum, size_t depth, size_t count,
                       uint64_t views) {
    const problem *job = self->job;
    const uint32_t probe = self->chosen[depth];
    for (size_t i = job->first[probe]; i < job->first[probe + 1]; i++) {
        const uint64_t *table = job->tables + i * self->words;
        if (depth + 1 == count) {
            views = simulating(self, sum, table, views);
            continue;
        }
        uint64_t *next = self->sums + depth * self->words;
        for (size_t word = 0; word < self->words; word++) {
            next[word] = sum[word] ^ table[word];
        }
        views = narrow(self, next, depth + 1, count, views);
    }
    return views;
}

/* `views` simulate every smaller set of the chosen probes. Returns those that simulate them all. */
static uint64_t try_chosen(const search *self, size_t count, uint64_t views) {
    for (size_t i = 0; i < self->job->output_tables; i++) {
        views = narrow(self, self->job->outputs + i * self->words, 0, count, views);
    }
    self->job->sets_tried++;
    return views;
}

/* Hands back the chosen probes if no allowed view is left. */
static bool fails(const search *self, size_t count, uint64_t views) {
    for (size_t i = 0; i < count; i++) {
        self->job->found[i] = self->chosen[i];
    }
    return (views & self->job->allowed[count]) == 0;
}

/* `known[a][b]` takes the views that simulate probes a and b, for b <= a. */
static int smallest_failure(search *self, uint64_t *known) {
    problem *job = self->job;
    const size_t n = job->probes;
    uint32_t *const chosen = self->chosen;
    uint64_t views = ~(uint64_t)0;
    for (size_t i = 0; i < job->output_tables; i++) {
        views = simulating(self, job->outputs, job->outputs + i * self->words, views);
    }
    job->sets_tried++;
    if (fails(self, 0, views)) {
        return 0;
    }
    for (size_t a = 0; a < n && job->max_probes >= 1; a++) {
        chosen[0] = (uint32_t)a;
        known[a * n + a] = try_chosen(self, 1, views);
        if (fails(self, 1, known[a * n + a])) {
            return 1;
        }
    }
    for (size_t a = 0; a < n && job->max_probes >= 2; a++) {
        for (size_t b = 0; b < a; b++) {
            chosen[0] = (uint32_t)a, chosen[1] = (uint32_t)b;
            known[a * n + b] = try_chosen(self, 2, known[a * n + a] & known[b * n + b]);
            if (fails(self, 2, known[a * n + b])) {
                return 2;
            }
        }
    }
    for (size_t a = 0; a < n && job->max_probes >= 3; a++) {
        for (size_t b = 0; b < a; b++) {
            for (size_t c = 0; c < b; c++) {
                chosen[0] = (uint32_t)a, chosen[1] = (uint32_t)b, chosen[2] = (uint32_t)c;
                views = known[a * n + b] & known[a * n + c] & known[b * n + c] & job->allowed[3];
                if (fails(self, 3, try_chosen(self, 3, views))) {
                    return 3;
                }
            }
        }
    }
    return -1;
}

int find_failure(problem *job) {
    search self = {.job = job, .words = (size_t)job->rows * job->row_words};
    self.weights = calloc(job->rows, sizeof *self.weights);
    self.sums = calloc(2 * self.words, sizeof *self.sums);
    uint64_t *known = calloc((size_t)job->probes * job->probes + 1, sizeof *known);
    const int result = self.weights && self.sums && known ? smallest_failure(&self, known) : -2;
    free(known);
    free(self.sums);
    free(self.weights);
    return result;
}
