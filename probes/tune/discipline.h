/* How the kernel steers the system clock: what phc2sys and ptp4l change, and leave changed. */
#ifndef TAKT_TUNE_DISCIPLINE_H
#define TAKT_TUNE_DISCIPLINE_H

#include "base/facts.h"
#include "base/failure.h"

#include <stdint.h>

/* In adjtimex's own units. */
struct discipline {
    int64_t frequency;
    int64_t tick;
    int64_t status;
    int64_t tai_offset_s;
};

/* Adds tai_offset_s, synchronised and discipline. */
bool discipline_describe(struct facts* facts, struct failure* failure);

/* "FREQ,TICK,STATUS,TAI", as discipline_describe gives it. */
bool discipline_parse(const char* text, struct discipline* discipline, struct failure* failure);

/* Fails unless it reads back as asked. It does not set the time. */
bool discipline_restore(const struct discipline* discipline, struct failure* failure);

#endif
