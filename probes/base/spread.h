/* The smallest, mean and largest of a series of durations. Start from all zeros. */
#ifndef TAKT_BASE_SPREAD_H
#define TAKT_BASE_SPREAD_H

#include <stdint.h>

struct spread {
    int64_t count;
    int64_t min_ns;
    int64_t max_ns;
    double sum_ns;
};

static inline void spread_add(struct spread* spread, int64_t duration_ns) {
    if (spread->count == 0 || duration_ns < spread->min_ns) {
        spread->min_ns = duration_ns;
    }
    if (spread->count == 0 || duration_ns > spread->max_ns) {
        spread->max_ns = duration_ns;
    }
    spread->sum_ns += (double)duration_ns;
    spread->count++;
}

/* The series must not be empty. */
static inline int64_t spread_mean_ns(const struct spread* spread) {
    return (int64_t)(spread->sum_ns / (double)spread->count);
}

#endif
