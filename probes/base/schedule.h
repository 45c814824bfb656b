/* When the cycles of a periodic run fall, on CLOCK_TAI. */
#ifndef TAKT_BASE_SCHEDULE_H
#define TAKT_BASE_SCHEDULE_H

#include "base/facts.h"
#include "base/nanos.h"
#include "base/options.h"

struct schedule {
    struct period period;
    int64_t count;
    /* With both OPTION_UNSET, the ticks have no fixed phase. */
    int64_t base_time_ns;
    int64_t offset_ns;
};

/* clang-format off */
#define SCHEDULE_OPTIONS(schedule)                                                                 \
    {"period", 0, "TIME", "time between cycles, or a rate: 4800Hz (default 1ms)",                  \
     .period = &(schedule)->period, .min = NS_PER_US, .max = 3600 * NS_PER_S},                     \
    {"count", 0, "N", "cycles to run (default 1000)",                                              \
     .integer = &(schedule)->count, .min = 1, .max = INT64_C(1000000000000)}

#define SCHEDULE_PHASE_OPTIONS(schedule)                                                           \
    {"base-time", 0, "NS", "put ticks whole periods from this time on CLOCK_TAI",                  \
     .integer = &(schedule)->base_time_ns, .max = INT64_MAX / 2},                                  \
    {"offset", 0, "TIME", "and this much later; either alone makes the other 0",                   \
     .duration_ns = &(schedule)->offset_ns, .max = 3600 * NS_PER_S}
/* clang-format on */

struct schedule schedule_default(void);

/* After the options are parsed. */
bool schedule_resolve(struct schedule* schedule, struct failure* failure);

/* Adds period_ns and count, and base_time_ns and offset_ns where they apply. */
void schedule_describe(const struct schedule* schedule, struct facts* facts);

/* The first tick for which a thread can still wake this much early. */
struct tick schedule_first_tick(const struct schedule* schedule, int64_t margin_ns);

#endif
