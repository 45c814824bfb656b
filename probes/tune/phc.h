/* A NIC's own clock, /dev/ptpN. Frequencies are in adjtimex's unit, 2^-16 ppm. */
#ifndef TAKT_TUNE_PHC_H
#define TAKT_TUNE_PHC_H

#include "base/facts.h"
#include "base/failure.h"

#include <stdint.h>

/* Adds phc_minus_tai_ns and phc_frequency, each only if it can be read. */
void phc_describe(int index, struct facts* facts);

/* Steps it to so far ahead of CLOCK_TAI. */
bool phc_set_offset(int index, int64_t offset_ns, struct failure* failure);

/* Fails unless it reads back as asked. */
bool phc_set_frequency(int index, int64_t frequency, struct failure* failure);

#endif
