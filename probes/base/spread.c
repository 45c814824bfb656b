#include "base/spread.h"

#include "base/quantity.h"

#include <stdio.h>

void spread_print(const char* name, const struct spread* spread) {
    if (spread->count > 0) {
        fprintf(stderr, "  %-17smin %s, mean %s, max %s\n", name,
                quantity_format_duration(spread->min_ns).text,
                quantity_format_duration(spread_mean_ns(spread)).text,
                quantity_format_duration(spread->max_ns).text);
    }
}
