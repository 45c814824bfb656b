#include "tune/date.h"

#include "base/nanos.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/timex.h>

/* In adjtimex's units: a tick is 10,000 µs, and a ppm is 65,536. */
enum { USUAL_TICK_US = 10000, PPB_PER_TICK_US = 100000, SCALED_PPM = 65536 };

static const int64_t longest_slew_ns = 100 * NS_PER_MS;

static int64_t pll_offset_ns(const struct timex* state) {
    return (int64_t)state->offset * ((state->status & STA_NANO) != 0 ? 1 : NS_PER_US);
}

static int64_t slew_us(void) {
    struct timex state = {.modes = ADJ_OFFSET_SS_READ};
    return adjtimex(&state) >= 0 ? state.offset : 0;
}

static bool set_slew(int64_t offset_us) {
    struct timex state = {.modes = ADJ_OFFSET_SINGLESHOT, .offset = (long)offset_us};
    return adjtimex(&state) >= 0;
}

void date_describe(struct facts* facts) {
    struct timex state = {.modes = 0};
    if (adjtimex(&state) < 0) {
        return;
    }
    const int64_t rate_ppb = ((int64_t)state.tick - USUAL_TICK_US) * PPB_PER_TICK_US +
                             (int64_t)state.freq * 1000 / SCALED_PPM;
    const int64_t slew = slew_us();
    facts_add(facts, "clock_rate_ppb", "%" PRId64, rate_ppb);
    facts_add(facts, "clock_pending_ns", "%" PRId64, pll_offset_ns(&state) + slew * NS_PER_US);
    facts_add(facts, "pending", "%" PRId64 ",%" PRId64, pll_offset_ns(&state), slew);
    const int64_t real_ns = nanos_now(CLOCK_REALTIME);
    const int64_t raw_ns = nanos_now(CLOCK_MONOTONIC_RAW);
    facts_add(facts, "date", "%" PRId64 ",%" PRId64 ",%" PRId64, real_ns, raw_ns, rate_ppb);
}

/* The PLL takes an offset only while it is on, and learns a rate from it unless that is held. */
static bool set_pll_offset(int64_t offset_ns) {
    struct timex found = {.modes = 0};
    if (adjtimex(&found) < 0) {
        return false;
    }
    if (pll_offset_ns(&found) == offset_ns) {
        return true;
    }
    struct timex held = {.modes = ADJ_STATUS | ADJ_OFFSET | ADJ_NANO,
                         .status = found.status | STA_PLL | STA_FREQHOLD,
                         .offset = (long)offset_ns};
    struct timex again = {.modes =
                              ADJ_STATUS | ((found.status & STA_NANO) != 0 ? ADJ_NANO : ADJ_MICRO),
                          .status = found.status};
    return adjtimex(&held) >= 0 && adjtimex(&again) >= 0;
}

static bool refused(const char* what, struct failure* failure) {
    return failure_set(failure, "cannot %s: %s. It needs root or CAP_SYS_TIME.", what,
                       strerror(errno));
}

bool date_set_pending(const int64_t pending[DATE_PENDING_VALUES], struct failure* failure) {
    return (set_pll_offset(pending[DATE_PLL_NS]) && set_slew(pending[DATE_SLEW_US])) ||
           refused("change the clock's pending corrections", failure);
}

bool date_step(clockid_t clock, int64_t step_ns) {
    /* The kernel wants a fraction that is not negative. */
    const int64_t fraction_ns = (step_ns % NS_PER_S + NS_PER_S) % NS_PER_S;
    struct timex step = {
        .modes = ADJ_SETOFFSET | ADJ_NANO,
        .time = {.tv_sec = (step_ns - fraction_ns) / NS_PER_S, .tv_usec = fraction_ns}};
    return clock_adjtime(clock, &step) >= 0;
}

/* ADJ_NANO is also a setting of the system's clock, which its daemon relies on. */
static bool step_system(int64_t step_ns) {
    struct timex found = {.modes = 0};
    struct timex micro = {.modes = ADJ_MICRO};
    return adjtimex(&found) >= 0 && date_step(CLOCK_REALTIME, step_ns) &&
           ((found.status & STA_NANO) != 0 || adjtimex(&micro) >= 0);
}

bool date_lag(const int64_t mark[DATE_MARK_VALUES], int64_t* behind_ns, struct failure* failure) {
    const int64_t real_ns = nanos_now(CLOCK_REALTIME);
    const int64_t elapsed_ns = nanos_now(CLOCK_MONOTONIC_RAW) - mark[DATE_RAW_NS];
    if (elapsed_ns < 0 || imaxabs(mark[DATE_RATE_PPB]) >= NS_PER_S) {
        return failure_set(failure, "that `date` was not printed since this machine's boot.");
    }
    const int64_t gain_ns = elapsed_ns / NS_PER_S * mark[DATE_RATE_PPB] +
                            elapsed_ns % NS_PER_S * mark[DATE_RATE_PPB] / NS_PER_S;
    *behind_ns = mark[DATE_REAL_NS] + elapsed_ns + gain_ns - real_ns;
    return true;
}

bool date_restore(const int64_t mark[DATE_MARK_VALUES], bool may_step, struct failure* failure) {
    int64_t behind_ns = 0;
    if (!date_lag(mark, &behind_ns, failure)) {
        return false;
    }
    if (imaxabs(behind_ns) > longest_slew_ns && may_step) {
        return step_system(behind_ns) || refused("set the date", failure);
    }
    /* Without leave to step, no daemon of ours has moved it so far: somebody has set the date. */
    return imaxabs(behind_ns) > 5 * longest_slew_ns ||
           set_slew(slew_us() + behind_ns / NS_PER_US) || refused("slew the clock", failure);
}
