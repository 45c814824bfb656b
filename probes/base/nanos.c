#include "base/nanos.h"

#include <sys/timex.h>

int64_t nanos_from_timespec(struct timespec time) {
    return (int64_t)time.tv_sec * NS_PER_S + time.tv_nsec;
}

int64_t nanos_now(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return nanos_from_timespec(now);
}

void nanos_sleep_until(clockid_t clock, int64_t time_ns) {
    const struct timespec time = {.tv_sec = (time_t)(time_ns / NS_PER_S),
                                  .tv_nsec = (long)(time_ns % NS_PER_S)};
    clock_nanosleep(clock, TIMER_ABSTIME, &time, NULL);
}

void nanos_sleep_for(int64_t duration_ns) {
    nanos_sleep_until(CLOCK_MONOTONIC, nanos_now(CLOCK_MONOTONIC) + duration_ns);
}

int nanos_tai_offset_s(void) {
    struct timex state = {.modes = 0};
    adjtimex(&state);
    return state.tai;
}

bool nanos_read_lead(clockid_t clock, clockid_t reference, int tries, struct nanos_lead* lead) {
    *lead = (struct nanos_lead){.doubt_ns = INT64_MAX};
    for (int i = 0; i < tries; i++) {
        struct timespec reading;
        const int64_t before_ns = nanos_now(reference);
        if (clock_gettime(clock, &reading) != 0) {
            return false;
        }
        const int64_t took_ns = nanos_now(reference) - before_ns;
        if (took_ns < lead->doubt_ns) {
            lead->ns = nanos_from_timespec(reading) - before_ns - took_ns / 2;
            lead->doubt_ns = took_ns;
        }
    }
    return true;
}

int64_t nanos_lead_over_monotonic(clockid_t clock) {
    struct nanos_lead lead;
    nanos_read_lead(clock, CLOCK_MONOTONIC, 5, &lead);
    return lead.ns;
}
