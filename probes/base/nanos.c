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

int64_t nanos_lead_over_monotonic(clockid_t clock) {
    /* The thread may be interrupted between two readings, so the quickest try counts. */
    int64_t lead_ns = 0;
    int64_t quickest_ns = INT64_MAX;
    for (int tries = 0; tries < 5; tries++) {
        const int64_t before_ns = nanos_now(CLOCK_MONOTONIC);
        const int64_t other_ns = nanos_now(clock);
        const int64_t took_ns = nanos_now(CLOCK_MONOTONIC) - before_ns;
        if (took_ns < quickest_ns) {
            quickest_ns = took_ns;
            lead_ns = other_ns - before_ns - took_ns / 2;
        }
    }
    return lead_ns;
}
