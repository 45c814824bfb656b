/* takt-probe counters: the device's totals of interrupts, frames and drops, now and then. */
#ifndef TAKT_TRACE_COUNTERS_H
#define TAKT_TRACE_COUNTERS_H

#include "base/failure.h"

enum exit_status counters_command(int argc, char** argv);

#endif
