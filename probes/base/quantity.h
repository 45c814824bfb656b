/* Numbers and durations as people type and read them. Parsing is exact: it uses no floating point,
 * and refuses what it would have to round. */
#ifndef TAKT_BASE_QUANTITY_H
#define TAKT_BASE_QUANTITY_H

#include "base/period.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct quantity_text {
    char text[40];
};

/* Decimal digits only. */
bool quantity_parse_integer(const char* text, int64_t* value);

/* Exactly that many whole numbers from -largest to largest, joined by commas. */
bool quantity_parse_list(const char* text, int64_t largest, int64_t* values, size_t count);

/* "400us", "400µs", "0.5 ms": a number and one of ns, us, ms, s. */
bool quantity_parse_duration(const char* text, int64_t* duration_ns);

/* A duration, or a rate in Hz or kHz. */
bool quantity_parse_period(const char* text, struct period* period);

/* For people: four significant digits, in a unit that suits. */
struct quantity_text quantity_format_duration(int64_t duration_ns);

/* For programs: nanoseconds, with nine decimals if the period has a fraction. */
struct quantity_text quantity_format_period_ns(const struct period* period);

#endif
