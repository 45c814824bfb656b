#include "round_trip/command.h"

#include "base/stop.h"
#include "round_trip/requests.h"
#include "round_trip/summary.h"

static bool finish(const struct round_trip_outcome* outcome, struct recorder* recorder,
                   struct failure* failure) {
    struct facts end = {0};
    const bool answered = round_trip_summary_check(outcome, failure);
    const bool whole = outcome->sent->cycles == outcome->config->send.schedule.count;
    session_describe_end(answered ? NULL : failure, whole, &end);
    round_trip_summary_report(outcome, &end);
    return session_end(recorder, &end, failure) && answered;
}

static struct recorder* begin(const struct round_trip_config* config, const struct replies* replies,
                              struct facts* hello, struct failure* failure) {
    struct track tracks[RECORDER_MAX_TRACKS] = {[TRACK_REPLIES] = replies_track()};
    account_tracks(&config->send, tracks);
    struct session_config session = config->send.session;
    session.realtime.partner = replies_thread(replies);
    return session_begin(&session, hello, tracks, failure);
}

static bool run(const struct round_trip_config* config, struct failure* failure) {
    struct stream stream;
    if (!payload_new_stream(TAKT_FRAME_REQUEST, 0, &stream, failure)) {
        return false;
    }
    struct facts hello = {0};
    round_trip_config_describe(config, &stream, &hello);
    stop_on_signals();
    struct channel* channel = channel_open(&config->send.channel, &hello, failure);
    if (channel == NULL) {
        return false;
    }
    struct replies* replies = replies_create(config, &stream, channel_fd(channel), failure);
    if (replies == NULL) {
        channel_close(channel);
        return false;
    }
    struct recorder* recorder = begin(config, replies, &hello, failure);
    struct account account = account_open(&config->send, &stream, channel, recorder);
    if (recorder != NULL) {
        requests_run(config, &account, replies);
    }
    const struct round_trip_outcome outcome = {config, &account.totals, replies_end(replies)};
    account_collect_last(&account);
    /* First, so that the NIC is put back even if the output is stuck. */
    channel_close(channel);
    const bool done = recorder != NULL && finish(&outcome, recorder, failure);
    replies_destroy(replies);
    return done;
}

enum exit_status round_trip_command(int argc, char** argv) {
    struct round_trip_config config;
    struct failure failure;
    if (!round_trip_config_parse(argc, argv, &config, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    return run(&config, &failure) ? STATUS_DONE : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}
