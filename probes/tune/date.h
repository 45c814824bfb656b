/* The time of the system's clock: the corrections that are under way, and putting it back. */
#ifndef TAKT_TUNE_DATE_H
#define TAKT_TUNE_DATE_H

#include "base/facts.h"
#include "base/failure.h"

#include <stdint.h>
#include <time.h>

/* What the kernel has still to slew: for its PLL in ns, and for adjtime in µs. */
enum { DATE_PLL_NS, DATE_SLEW_US, DATE_PENDING_VALUES };
/* A moment on CLOCK_REALTIME and on CLOCK_MONOTONIC_RAW, and how much faster the first ran. */
enum { DATE_REAL_NS, DATE_RAW_NS, DATE_RATE_PPB, DATE_MARK_VALUES };

/* Adds pending and date, as those lists, and clock_rate_ppb and clock_pending_ns. */
void date_describe(struct facts* facts);

/* Leaves the rate as it is. */
bool date_set_pending(const int64_t pending[DATE_PENDING_VALUES], struct failure* failure);

/* How far the clock is behind where it would be had it run on from the mark. */
bool date_lag(const int64_t mark[DATE_MARK_VALUES], int64_t* behind_ns, struct failure* failure);

/* To where the clock would be had it run on from the mark. A slew goes on after this returns. */
bool date_restore(const int64_t mark[DATE_MARK_VALUES], bool may_step, struct failure* failure);

/* Of any clock. Sets errno. */
bool date_step(clockid_t clock, int64_t step_ns);

#endif
