#include "base/schedule.h"

#include "base/clock_step.h"
#include "base/quantity.h"

#include <inttypes.h>

/* Keeps the first cycle clear of the set-up's after-effects. */
static const int64_t lead_in_ns = 20 * NS_PER_MS;
static const int64_t longest_run_ns = NS_PER_S * 3600 * 24 * 365 * 10;

struct schedule schedule_default(void) {
    return (struct schedule){.period = {.whole_ns = NS_PER_MS, .divisor = 1},
                             .count = 1000,
                             .base_time_ns = OPTION_UNSET,
                             .offset_ns = OPTION_UNSET};
}

bool schedule_resolve(struct schedule* schedule, struct failure* failure) {
    if (schedule->base_time_ns != OPTION_UNSET && schedule->offset_ns == OPTION_UNSET) {
        schedule->offset_ns = 0;
    }
    if (schedule->offset_ns != OPTION_UNSET && schedule->base_time_ns == OPTION_UNSET) {
        schedule->base_time_ns = 0;
    }
    if (schedule->count > longest_run_ns / schedule->period.whole_ns) {
        return failure_set(failure, "this --count and --period would take over ten years.");
    }
    return true;
}

void schedule_describe(const struct schedule* schedule, struct facts* facts) {
    facts_add(facts, "period_ns", "%s", quantity_format_period_ns(&schedule->period).text);
    facts_add(facts, "count", "%" PRId64, schedule->count);
    if (schedule->base_time_ns != OPTION_UNSET) {
        facts_add(facts, "base_time_ns", "%" PRId64, schedule->base_time_ns);
        facts_add(facts, "offset_ns", "%" PRId64, schedule->offset_ns);
    }
}

struct tick schedule_first_tick(const struct schedule* schedule, int64_t margin_ns) {
    clock_step_watch();
    const int64_t earliest_ns = nanos_now(CLOCK_TAI) + lead_in_ns + margin_ns;
    if (schedule->base_time_ns == OPTION_UNSET) {
        return (struct tick){.time_ns = earliest_ns};
    }
    return period_first_tick(&schedule->period, schedule->base_time_ns + schedule->offset_ns,
                             earliest_ns);
}
