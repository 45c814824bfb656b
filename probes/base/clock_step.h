/* Noticing that the system's clock has been set. */
#ifndef TAKT_BASE_CLOCK_STEP_H
#define TAKT_BASE_CLOCK_STEP_H

#include <stdint.h>

/* When the system booted, on CLOCK_TAI. Only a step moves it: slewing bends both clocks alike. */
int64_t clock_step_boot_time_ns(void);

/* From now on, steps count. */
void clock_step_watch(void);

/* From any thread. The first step seen, forward if positive; 0 if none, or if not watching. */
int64_t clock_step_ns(void);

#endif
