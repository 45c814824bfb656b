#include "record/session.h"

#include "base/clock_step.h"
#include "base/host.h"
#include "base/nanos.h"
#include "base/start.h"
#include "wire/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct session_config session_default(void) {
    return (struct session_config){.realtime = {.fifo_priority = OPTION_UNSET, .cpu = OPTION_UNSET},
                                   .spike = {.threshold_ns = NS_PER_MS, .count = 10}};
}

bool session_check(const struct session_config* config, struct failure* failure) {
    if (config->output != NULL && strcmp(config->output, "-") == 0 && isatty(STDOUT_FILENO)) {
        return failure_set(failure, "a recording is binary, and standard output is a terminal. "
                                    "Redirect it, or give --output a file.");
    }
    return true;
}

void session_describe(const char* command, int tai_offset_s, struct facts* hello) {
    facts_add(hello, "format", "%d", TAKT_RECORDING_FORMAT);
    facts_add(hello, "version", "%s", TAKT_VERSION);
    facts_add(hello, "command", "%s", command);
    facts_add(hello, "tai_offset_s", "%d", tai_offset_s);
    host_describe(hello);
}

struct recorder* session_begin(const struct session_config* config, struct facts* hello,
                               const struct track tracks[RECORDER_MAX_TRACKS],
                               struct failure* failure) {
    struct recorder* recorder = recorder_create(failure);
    if (recorder == NULL) {
        return NULL;
    }
    /* The output is opened last, so that a failed set-up leaves an earlier recording alone. */
    if (!spike_open(&config->spike, failure) ||
        (config->await_start && !start_watch_input(failure)) ||
        !realtime_apply(&config->realtime, hello, failure) ||
        !recorder_begin(recorder, config->output, hello, tracks, failure)) {
        recorder_destroy(recorder);
        return NULL;
    }
    if (config->await_start) {
        start_await();
    }
    return recorder;
}

void session_describe_end(const struct failure* error, bool whole, struct facts* end) {
    if (error != NULL) {
        facts_add(end, "reason", "failed");
        facts_add(end, "error", "%s", error->text);
    } else {
        facts_add(end, "reason", "%s", whole ? "complete" : "stopped");
    }
}

bool session_end(struct recorder* recorder, struct facts* end, struct failure* failure) {
    const int64_t overruns = recorder_overruns(recorder);
    facts_add(end, "overruns", "%" PRId64, overruns);
    spike_describe_end(end);
    if (overruns > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " samples are missing from the recording, because the output "
                "was too slow. The run itself was not held up. Record to a faster place, such as "
                "/dev/shm.\n",
                overruns);
    }
    const int64_t step_ns = clock_step_ns();
    if (step_ns != 0) {
        facts_add(end, "clock_step_ns", "%" PRId64, step_ns);
        fprintf(stderr,
                "warning: the clock was stepped by %+.6f s, which ended the run. Let NTP or PTP "
                "settle first.\n",
                (double)step_ns / (double)NS_PER_S);
    }
    const bool done = recorder_end(recorder, end, failure);
    recorder_destroy(recorder);
    return done;
}
