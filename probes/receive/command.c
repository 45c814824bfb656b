#include "receive/command.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "base/summary.h"
#include "net/backlog.h"
#include "net/payload.h"
#include "receive/config.h"
#include "wire/record.h"

#include <inttypes.h>
#include <stdio.h>

enum { TRACK_RECEIVED };

/* Under a flood the queue is never empty. */
static const int64_t drain_limit_ns = 2 * NS_PER_S;

struct totals {
    int64_t received;
    int64_t unstamped;
    int64_t foreign;
    int64_t socket_drops;
};

/* Returns false if no frame is waiting. */
static bool take_frame(const struct listener* listener, struct recorder* recorder,
                       struct totals* totals) {
    struct arrival arrival;
    if (!listener_next(listener, &arrival)) {
        return false;
    }
    int64_t stream;
    struct cycle cycle;
    if (payload_read(arrival.payload, arrival.length, &stream, &cycle)) {
        const struct sample row = {TRACK_RECEIVED,
                                   {stream, cycle.sequence, cycle.intended_ns, arrival.time_ns}};
        recorder_add(recorder, &row);
        totals->received++;
        totals->unstamped += arrival.time_ns == TAKT_SAMPLE_MISSING;
    } else {
        totals->foreign++;
    }
    return true;
}

static struct totals run_loop(const struct listener* listener, int64_t count,
                              struct recorder* recorder) {
    struct totals totals = {0};
    while (totals.received != count && !stop_requested()) {
        if (!take_frame(listener, recorder, &totals)) {
            listener_wait(listener);
        }
    }
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + drain_limit_ns;
    while (totals.received != count && nanos_now(CLOCK_MONOTONIC) < until_ns &&
           take_frame(listener, recorder, &totals)) {
    }
    totals.socket_drops = listener_drops(listener);
    return totals;
}

static void summarise(const struct totals* totals, struct facts* end) {
    session_describe_end(NULL, true, end);
    facts_add(end, "received", "%" PRId64, totals->received);
    facts_add(end, "unstamped", "%" PRId64, totals->unstamped);
    facts_add(end, "foreign", "%" PRId64, totals->foreign);
    fprintf(stderr, "%" PRId64 " frames received\n", totals->received);
    summary_print_count("foreign", totals->foreign);
    backlog_report(totals->socket_drops, end);
    if (totals->unstamped > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " frames came without a timestamp. Another program may have "
                "changed the NIC's timestamping, or they came by another interface.\n",
                totals->unstamped);
    }
}

static bool run(const struct receive_config* config, struct failure* failure) {
    struct facts hello = {0};
    session_describe("receive", nanos_tai_offset_s(), &hello);
    const struct track tracks[RECORDER_MAX_TRACKS] = {
        [TRACK_RECEIVED] = {"received", config->listener.hardware_stamps ? "phc" : "realtime",
                            "stream,sequence,intended,time"}};
    stop_on_signals();
    struct listener listener;
    struct recorder* recorder = listener_open(&listener, &config->listener, &hello, failure)
                                    ? session_begin(&config->session, &hello, tracks, failure)
                                    : NULL;
    if (recorder == NULL) {
        listener_close(&listener);
        return false;
    }
    const struct totals totals = run_loop(&listener, config->count, recorder);
    listener_close(&listener);
    struct facts end = {0};
    summarise(&totals, &end);
    return session_end(recorder, &end, failure);
}

enum exit_status receive_command(int argc, char** argv) {
    struct receive_config config;
    struct failure failure;
    if (!receive_config_parse(argc, argv, &config, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (!run(&config, &failure)) {
        return failure_exit(&failure, STATUS_SYSTEM_FAILED);
    }
    return STATUS_DONE;
}
