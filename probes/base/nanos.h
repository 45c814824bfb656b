/* Clocks, as signed 64-bit nanoseconds on every CPU. */
#ifndef TAKT_BASE_NANOS_H
#define TAKT_BASE_NANOS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

int64_t nanos_from_timespec(struct timespec time);
int64_t nanos_now(clockid_t clock);

/* Returns early if a signal is handled meanwhile. */
void nanos_sleep_until(clockid_t clock, int64_t time_ns);
void nanos_sleep_for(int64_t duration_ns);

struct nanos_lead {
    int64_t ns;
    int64_t doubt_ns; /* how long the reading took */
};

/* How far a clock is ahead of the reference. The thread may be interrupted between two readings,
 * so the quickest try counts. False, with errno, if the clock cannot be read. */
bool nanos_read_lead(clockid_t clock, clockid_t reference, int tries, struct nanos_lead* lead);

/* How far a clock is ahead of CLOCK_MONOTONIC, on which the kernel's trace is kept. */
int64_t nanos_lead_over_monotonic(clockid_t clock);

/* CLOCK_TAI - CLOCK_REALTIME. The kernel keeps it at 0 until a time daemon sets it. */
int nanos_tai_offset_s(void);

#endif
