#include "tune/discipline.h"

#include "base/quantity.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/timex.h>

static bool read_state(struct timex* state, struct failure* failure) {
    *state = (struct timex){.modes = 0};
    return adjtimex(state) >= 0 ||
           failure_set(failure, "cannot read the clock's state (adjtimex): %s.", strerror(errno));
}

bool discipline_describe(struct facts* facts, struct failure* failure) {
    struct timex state;
    if (!read_state(&state, failure)) {
        return false;
    }
    facts_add(facts, "tai_offset_s", "%d", state.tai);
    facts_add(facts, "synchronised", "%s", (state.status & STA_UNSYNC) != 0 ? "no" : "yes");
    facts_add(facts, "discipline", "%" PRId64 ",%" PRId64 ",%d,%d", (int64_t)state.freq,
              (int64_t)state.tick, state.status, state.tai);
    return true;
}

bool discipline_parse(const char* text, struct discipline* discipline, struct failure* failure) {
    int64_t values[4];
    if (!quantity_parse_list(text, INT32_MAX, values, sizeof values / sizeof *values)) {
        return failure_set(failure,
                           "--restore takes FREQ,TICK,STATUS,TAI as `takt-probe clocks` prints "
                           "it for discipline, not '%s'.",
                           text);
    }
    *discipline = (struct discipline){values[0], values[1], values[2], values[3]};
    return true;
}

bool discipline_restore(const struct discipline* discipline, struct failure* failure) {
    const int status = (int)discipline->status;
    /* STA_NANO is read-only, but follows these two modes. */
    const unsigned resolution = (status & STA_NANO) != 0 ? ADJ_NANO : ADJ_MICRO;
    struct timex state = {.modes = ADJ_FREQUENCY | ADJ_TICK | ADJ_STATUS | ADJ_TAI | resolution,
                          .freq = (long)discipline->frequency,
                          .tick = (long)discipline->tick,
                          .status = status,
                          .constant = (long)discipline->tai_offset_s};
    if (adjtimex(&state) < 0) {
        return failure_set(failure, "cannot restore the clock's discipline: %s. %s",
                           strerror(errno),
                           errno == EPERM ? "It needs root or CAP_SYS_TIME."
                                          : "Give the values that `takt-probe clocks` printed.");
    }
    if (!read_state(&state, failure)) {
        return false;
    }
    /* The kernel rounds the frequency, and sets STA_UNSYNC itself once its error bound is large. */
    if (imaxabs(state.freq - discipline->frequency) > 1 || state.tick != discipline->tick ||
        ((state.status ^ status) & ~(STA_RONLY | STA_UNSYNC)) != 0 ||
        state.tai != discipline->tai_offset_s) {
        return failure_set(failure, "the clock's discipline does not read back as set. Is a time "
                                    "daemon steering it? See `takt-probe clocks`.");
    }
    return true;
}
