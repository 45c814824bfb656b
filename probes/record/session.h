/* What every command that records does before and after its loop. */
#ifndef TAKT_RECORD_SESSION_H
#define TAKT_RECORD_SESSION_H

#include "base/options.h"
#include "base/realtime.h"
#include "record/recorder.h"
#include "trace/spike.h"

#include <sched.h>

struct session_config {
    struct realtime_config realtime;
    const char* output; /* NULL for no recording */
    bool await_start;
    struct spike_config spike;
};

/* clang-format off */
#define SESSION_OPTIONS(session)                                                                   \
    {"fifo", 0, "PRIORITY", "run the loop as SCHED_FIFO",                                          \
     .integer = &(session)->realtime.fifo_priority, .min = 1, .max = 99},                          \
    {"cpu", 0, "N", "run the loop on this CPU",                                                    \
     .integer = &(session)->realtime.cpu, .max = CPU_SETSIZE - 1},                                 \
    {"lock-memory", 0, NULL, "keep the probe in RAM", .flag = &(session)->realtime.lock_memory},   \
    {"output", 'o', "FILE", "record for `takt import`; - is standard output",                      \
     .text = &(session)->output}

#define SESSION_OPTION_AWAIT_START(session)                                                        \
    {"await-start", 0, NULL, "start at a byte of standard input; stop at its end",                 \
     .flag = &(session)->await_start}
/* clang-format on */

struct session_config session_default(void);

/* After the options are parsed. */
bool session_check(const struct session_config* config, struct failure* failure);

/* Starts a hello record: format, version, command, tai_offset_s and the host's facts. */
void session_describe(const char* command, int tai_offset_s, struct facts* hello);

/* Makes the calling thread real-time, writes everything up to the ready record, and waits for the
 * start if there is to be one. Call stop_on_signals first. */
struct recorder* session_begin(const struct session_config* config, struct facts* hello,
                               const struct track tracks[RECORDER_MAX_TRACKS],
                               struct failure* failure);

/* Starts an end record: failed, with the error if there is one; else complete if whole, or stopped.
 */
void session_describe_end(const struct failure* error, bool whole, struct facts* end);

/* Adds `overruns` to the end record, and warns of any. Waits for a slow reader, so print the
 * summary first. Destroys the recorder. */
bool session_end(struct recorder* recorder, struct facts* end, struct failure* failure);

#endif
