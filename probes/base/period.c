#include "base/period.h"

static struct tick add(struct tick a, struct tick b, int64_t divisor) {
    const struct period span = {b.time_ns, b.remainder, divisor};
    return period_next_tick(&span, a);
}

/* A power of two times the period, within the distance; but at least one period. Doubling stays
 * exact where the product of a count and a remainder would need 128 bits. */
static struct tick stride_within(const struct period* period, int64_t distance_ns) {
    struct tick stride = {period->whole_ns, period->remainder};
    while (stride.time_ns < distance_ns / 2) {
        stride = add(stride, stride, period->divisor);
    }
    return stride;
}

struct tick period_first_tick(const struct period* period, int64_t anchor_ns, int64_t earliest_ns) {
    struct tick tick = {.time_ns = anchor_ns};
    while (tick.time_ns > earliest_ns) {
        const struct tick stride = stride_within(period, tick.time_ns - earliest_ns);
        const struct tick back = {-stride.time_ns - 1, period->divisor - stride.remainder};
        tick = add(tick, back, period->divisor);
    }
    while (tick.time_ns < earliest_ns) {
        tick = add(tick, stride_within(period, earliest_ns - tick.time_ns), period->divisor);
    }
    return tick;
}

struct tick period_tick_after(const struct period* period, struct tick tick, int64_t count) {
    struct tick stride = {period->whole_ns, period->remainder};
    for (; count > 0; count /= 2) {
        if (count % 2 != 0) {
            tick = add(tick, stride, period->divisor);
        }
        stride = add(stride, stride, period->divisor);
    }
    return tick;
}
