/* Marks a late cycle in the kernel's trace and stops the trace, so that what led up to it stays
 * there. Whoever reads it starts it again; until then, late cycles pass unmarked. */
#ifndef TAKT_TRACE_SPIKE_H
#define TAKT_TRACE_SPIKE_H

#include "base/failure.h"
#include "record/output.h"

#include <stdint.h>

struct spike_config {
    const char* folder; /* of tracefs or an instance; NULL for no tracing */
    int64_t threshold_ns;
    int64_t count;
    int64_t skip;
    bool record;
};

/* clang-format off */
#define SPIKE_OPTIONS(spike)                                                                       \
    {"trace", 0, "FOLDER", "at a late cycle, mark and stop this tracefs instance",                 \
     .text = &(spike)->folder},                                                                    \
    {"trace-above", 0, "TIME", "how long after it was due (default 1ms)",                          \
     .duration_ns = &(spike)->threshold_ns, .min = 1, .max = 3600 * NS_PER_S},                     \
    {"trace-count", 0, "N", "after so many, only new worst ones (default 10)",                     \
     .integer = &(spike)->count, .min = 1, .max = 1000},                                           \
    {"trace-skip", 0, "N", "none among the first N cycles",                                        \
     .integer = &(spike)->skip, .max = INT64_MAX},                                                 \
    {"trace-record", 0, NULL, "move that trace into the recording, and start it again",            \
     .flag = &(spike)->record}
/* clang-format on */

/* Does nothing without a folder. The files stay open until the process ends. */
bool spike_open(const struct spike_config* config, struct failure* failure);

/* From one thread, once a cycle's work is done. Times are on CLOCK_TAI. `sent_ns` is for a round
 * trip's request, and else TAKT_SAMPLE_MISSING. */
void spike_check(int64_t sequence, int64_t due_ns, int64_t sent_ns, int64_t done_ns);

/* For an ordinary thread, now and then. If a cycle has been marked since the last call, it prints
 * "spike on cpu 1" to standard error, or with `record` writes it to the output, if there is one. */
void spike_announce(struct output* output);

/* How many cycles were late, traced or not. Call it once the loop has ended. */
void spike_describe_end(struct facts* end);

#endif
