#include "send/command.h"

#include "base/host.h"
#include "base/quantity.h"
#include "base/stop.h"
#include "send/summary.h"
#include "wire/record.h"

#include <inttypes.h>
#include <string.h>

static void describe_run(const struct send_config* config, const struct stream* stream,
                         struct facts* hello) {
    facts_add(hello, "format", "%d", TAKT_RECORDING_FORMAT);
    facts_add(hello, "version", "%s", TAKT_VERSION);
    facts_add(hello, "command", "send");
    facts_add(hello, "stream", "%016" PRIx64, stream->id);
    facts_add(hello, "destination", "%s", config->destination);
    facts_add(hello, "period_ns", "%s", quantity_format_period_ns(&config->period).text);
    facts_add(hello, "count", "%" PRId64, config->count);
    facts_add(hello, "mode", "%s", config->channel.txtime ? "txtime" : "normal");
    if (config->channel.txtime) {
        facts_add(hello, "margin_ns", "%" PRId64, config->margin_ns);
    }
    facts_add(hello, "stamps", "%s", config->channel.stamps ? "software" : "none");
    facts_add(hello, "tai_offset_s", "%d", stream->tai_offset_s);
    host_describe(hello);
}

static bool finish(const struct send_config* config, const struct send_totals* totals,
                   struct recorder* recorder, struct failure* failure) {
    struct facts end = {0};
    const bool failed = totals->cycles > 0 && totals->refused == totals->cycles;
    if (failed) {
        failure_set(failure, "the kernel refused every frame: %s.", strerror(totals->last_refusal));
        facts_add(&end, "reason", "failed");
        facts_add(&end, "error", "%s", failure->text);
    } else {
        facts_add(&end, "reason", "%s", totals->cycles < config->count ? "stopped" : "complete");
    }
    send_summary_describe(config, totals, recorder_overruns(recorder), &end);
    /* Before the recording ends, which waits for a slow reader. */
    send_summary_print(config, totals, recorder_overruns(recorder));
    return recorder_end(recorder, &end, failure) && !failed;
}

static bool record_run(const struct send_config* config, const struct stream* stream,
                       struct channel* channel, struct facts* hello, struct failure* failure) {
    struct recorder* recorder = recorder_create(failure);
    if (recorder == NULL) {
        return false;
    }
    struct track tracks[RECORDER_MAX_TRACKS] = {0};
    send_loop_tracks(config, tracks);
    /* The output is opened last, so that a failed set-up leaves an earlier recording alone. */
    bool done = realtime_apply(&config->realtime, hello, failure) &&
                recorder_begin(recorder, config->output, hello, tracks, failure);
    if (done) {
        const struct send_totals totals = send_loop_run(config, stream, channel, recorder);
        done = finish(config, &totals, recorder, failure);
    }
    recorder_destroy(recorder);
    return done;
}

static bool run(const struct send_config* config, struct failure* failure) {
    const uint8_t flags = config->channel.txtime ? TAKT_FRAME_LAUNCH_TIME : 0;
    struct stream stream;
    if (!payload_new_stream(TAKT_FRAME_PERIODIC, flags, &stream, failure)) {
        return false;
    }
    struct facts hello = {0};
    describe_run(config, &stream, &hello);
    struct channel* channel = channel_open(&config->channel, &hello, failure);
    if (channel == NULL) {
        return false;
    }
    stop_on_signals();
    const bool done = record_run(config, &stream, channel, &hello, failure);
    channel_close(channel);
    return done;
}

enum exit_status send_command(int argc, char** argv) {
    struct send_config config;
    struct failure failure;
    if (!send_config_parse(argc, argv, &config, &failure)) {
        failure_print(&failure);
        return STATUS_BAD_USAGE;
    }
    if (!config.help && !run(&config, &failure)) {
        failure_print(&failure);
        return STATUS_SYSTEM_FAILED;
    }
    return STATUS_DONE;
}
