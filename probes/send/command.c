#include "send/command.h"

#include "base/stop.h"
#include "send/loop.h"
#include "send/summary.h"

#include <string.h>

static bool finish(const struct send_config* config, const struct send_totals* totals,
                   struct recorder* recorder, struct failure* failure) {
    struct facts end = {0};
    const bool failed = totals->cycles > 0 && totals->refused == totals->cycles;
    if (failed) {
        failure_set(failure, "the kernel refused every frame: %s.", strerror(totals->last_refusal));
    }
    session_describe_end(failed ? failure : NULL, totals->cycles == config->schedule.count, &end);
    send_summary_describe(config, totals, &end);
    send_summary_print(config, totals);
    return session_end(recorder, &end, failure) && !failed;
}

static bool run(const struct send_config* config, struct failure* failure) {
    const uint8_t flags = config->channel.txtime ? TAKT_FRAME_LAUNCH_TIME : 0;
    struct stream stream;
    if (!payload_new_stream(TAKT_FRAME_PERIODIC, flags, &stream, failure)) {
        return false;
    }
    struct facts hello = {0};
    send_config_describe(config, "send", &stream, &hello);
    stop_on_signals();
    struct channel* channel = channel_open(&config->channel, &hello, failure);
    if (channel == NULL) {
        return false;
    }
    struct track tracks[RECORDER_MAX_TRACKS] = {0};
    account_tracks(config, tracks);
    struct recorder* recorder = session_begin(&config->session, &hello, tracks, failure);
    if (recorder == NULL) {
        channel_close(channel);
        return false;
    }
    const struct send_totals totals = send_loop_run(config, &stream, channel, recorder);
    /* First, so that the NIC is put back even if the output is stuck. */
    channel_close(channel);
    return finish(config, &totals, recorder, failure);
}

enum exit_status send_command(int argc, char** argv) {
    struct send_config config;
    struct failure failure;
    if (!send_config_parse(argc, argv, &config, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (!run(&config, &failure)) {
        return failure_exit(&failure, STATUS_SYSTEM_FAILED);
    }
    return STATUS_DONE;
}
