/* The lines of a run's summary, on standard error. */
#ifndef TAKT_BASE_SUMMARY_H
#define TAKT_BASE_SUMMARY_H

#include "base/spread.h"

void summary_print_count(const char* name, int64_t count);

/* Nothing for an empty series. */
void summary_print_spread(const char* name, const struct spread* spread);

#endif
