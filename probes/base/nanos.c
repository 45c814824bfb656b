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
