/* A period that need not be a whole number of nanoseconds, and ticks that follow it without drift:
 * tick n is at the first one's time plus n periods, rounded down. */
#ifndef TAKT_BASE_PERIOD_H
#define TAKT_BASE_PERIOD_H

#include <stdint.h>

/* whole_ns + remainder / divisor nanoseconds, with remainder < divisor. */
struct period {
    int64_t whole_ns;
    int64_t remainder;
    int64_t divisor;
};

struct tick {
    int64_t time_ns;
    int64_t remainder;
};

static inline struct tick period_next_tick(const struct period* period, struct tick tick) {
    tick.time_ns += period->whole_ns;
    tick.remainder += period->remainder;
    if (tick.remainder >= period->divisor) {
        tick.remainder -= period->divisor;
        tick.time_ns++;
    }
    return tick;
}

/* The first tick that is not before `earliest_ns`, of those that lie a whole number of periods
 * before or after the anchor. Neither time is negative. */
struct tick period_first_tick(const struct period* period, int64_t anchor_ns, int64_t earliest_ns);

/* The tick this many periods later. The count is not negative. */
struct tick period_tick_after(const struct period* period, struct tick tick, int64_t count);

#endif
