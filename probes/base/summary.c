#include "base/summary.h"

#include "base/quantity.h"

#include <inttypes.h>
#include <stdio.h>

void summary_print_count(const char* name, int64_t count) {
    fprintf(stderr, "  %-17s%" PRId64 "\n", name, count);
}

void summary_print_spread(const char* name, const struct spread* spread) {
    if (spread->count > 0) {
        fprintf(stderr, "  %-17smin %s, mean %s, max %s\n", name,
                quantity_format_duration(spread->min_ns).text,
                quantity_format_duration(spread_mean_ns(spread)).text,
                quantity_format_duration(spread->max_ns).text);
    }
}
