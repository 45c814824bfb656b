#include "send/loop.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "net/errqueue.h"

enum { TRACK_SENDS, TRACK_STAMPS, TRACK_DROPS, TRACK_HARDWARE, TRACK_QUEUED };

/* How long after the last launch time a report may still come, and how often to look. */
static const int64_t linger_ns = 250 * NS_PER_MS;
static const int64_t linger_step_ns = 2 * NS_PER_MS;

struct loop {
    const struct send_config* config;
    const struct stream* stream;
    struct channel* channel;
    struct recorder* recorder;
    struct send_totals totals;
    int64_t last_queued;
};

void send_loop_tracks(const struct send_config* config, struct track tracks[RECORDER_MAX_TRACKS]) {
    tracks[TRACK_SENDS] = (struct track){"sends", "tai", "sequence,intended,wake_target,woke,sent"};
    tracks[TRACK_DROPS] = (struct track){"drops", "tai", "sequence,intended,reason,errno"};
    if (config->channel.stamps) {
        tracks[TRACK_STAMPS] = (struct track){"stamps", "realtime", "sequence,intended,software"};
    }
    if (config->channel.hardware_stamps) {
        tracks[TRACK_HARDWARE] = (struct track){"hardware", "phc", "sequence,intended,hardware"};
    }
    if (config->channel.stage_stamps) {
        tracks[TRACK_QUEUED] = (struct track){"queued", "realtime", "sequence,intended,software"};
    }
}

int64_t send_totals_dropped(const struct send_totals* totals) {
    return totals->refused + totals->invalid_param + totals->missed;
}

int64_t send_totals_unaccounted(const struct send_totals* totals) {
    const int64_t accounted = totals->launch_error.count + send_totals_dropped(totals);
    return accounted < totals->cycles ? totals->cycles - accounted : 0;
}

static void note_drop(struct loop* loop, struct cycle cycle, enum takt_drop_reason reason,
                      int error) {
    const struct sample row = {TRACK_DROPS, {cycle.sequence, cycle.intended_ns, reason, error}};
    recorder_add(loop->recorder, &row);
    switch (reason) {
    case TAKT_DROP_SEND_FAILED:
        loop->totals.refused++;
        loop->totals.last_refusal = error;
        break;
    case TAKT_DROP_INVALID_PARAM:
        loop->totals.invalid_param++;
        break;
    case TAKT_DROP_MISSED:
        loop->totals.missed++;
        break;
    }
}

static void record_stamp(struct loop* loop, uint32_t track, const struct report* report) {
    const struct sample row = {
        track, {report->cycle.sequence, report->cycle.intended_ns, report->time_ns}};
    recorder_add(loop->recorder, &row);
}

static void note_stamp(struct loop* loop, const struct report* report, bool at_once) {
    record_stamp(loop, TRACK_STAMPS, report);
    const int64_t error_ns =
        report->time_ns + loop->stream->tai_offset_s * NS_PER_S - report->cycle.intended_ns;
    spread_add(&loop->totals.launch_error, error_ns);
    loop->totals.unheld += at_once && error_ns < 0;
}

/* A frame gets one such stamp from each device that it passes, such as a VLAN's and its parent. */
static void note_queued(struct loop* loop, const struct report* report) {
    if (report->cycle.sequence != loop->last_queued) {
        loop->last_queued = report->cycle.sequence;
        record_stamp(loop, TRACK_QUEUED, report);
    }
}

/* Empties the error queue. Returns whether etf dropped the frame just sent, if there is one. */
static bool collect_reports(struct loop* loop, const struct cycle* just_sent) {
    bool dropped = false;
    struct report report;
    while (errqueue_next(channel_fd(loop->channel), loop->stream, &report)) {
        const bool at_once = just_sent != NULL && report.cycle.sequence == just_sent->sequence;
        switch (report.kind) {
        case REPORT_QUEUED:
            note_queued(loop, &report);
            break;
        case REPORT_STAMP:
            note_stamp(loop, &report, at_once);
            break;
        case REPORT_HARDWARE:
            record_stamp(loop, TRACK_HARDWARE, &report);
            loop->totals.hardware_stamped++;
            break;
        case REPORT_DROP:
            note_drop(loop, report.cycle, report.reason, report.error);
            dropped = dropped || at_once;
            break;
        }
    }
    return dropped;
}

/* Returns false, with nothing sent, if a stop comes first. */
static bool run_cycle(struct loop* loop, struct cycle cycle) {
    payload_write(channel_payload(loop->channel), loop->stream, cycle);
    const int64_t wake_target_ns = cycle.intended_ns - loop->config->margin_ns;
    int64_t woke_ns;
    if (!stop_or_sleep_until(wake_target_ns, &woke_ns)) {
        return false;
    }
    const int64_t sent_ns = nanos_now(CLOCK_TAI);
    const int error = channel_send(loop->channel, cycle.intended_ns);

    const struct sample row = {
        TRACK_SENDS, {cycle.sequence, cycle.intended_ns, wake_target_ns, woke_ns, sent_ns}};
    recorder_add(loop->recorder, &row);
    spread_add(&loop->totals.wakeup_latency, woke_ns - wake_target_ns);
    loop->totals.cycles++;

    /* On a raw socket a frame that etf refuses also fails sendmsg. That is one drop, not two. */
    if (!collect_reports(loop, &cycle) && error != 0) {
        note_drop(loop, cycle, TAKT_DROP_SEND_FAILED, error);
    }
    return true;
}

static bool reports_due(const struct loop* loop) {
    const struct send_totals* totals = &loop->totals;
    return send_totals_unaccounted(totals) > 0 ||
           (loop->config->channel.hardware_stamps &&
            totals->hardware_stamped < totals->launch_error.count);
}

static void collect_last_reports(struct loop* loop) {
    if (!loop->config->channel.stamps && !loop->config->channel.txtime) {
        return;
    }
    int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + loop->config->margin_ns + linger_ns;
    while (reports_due(loop) && nanos_now(CLOCK_MONOTONIC) < until_ns) {
        const int64_t unaccounted = send_totals_unaccounted(&loop->totals);
        nanos_sleep_for(linger_step_ns);
        collect_reports(loop, NULL);
        /* A shaper may still be working through its queue. */
        if (send_totals_unaccounted(&loop->totals) < unaccounted) {
            until_ns = nanos_now(CLOCK_MONOTONIC) + loop->config->margin_ns + linger_ns;
        }
    }
}

struct send_totals send_loop_run(const struct send_config* config, const struct stream* stream,
                                 struct channel* channel, struct recorder* recorder) {
    struct loop loop = {.config = config,
                        .stream = stream,
                        .channel = channel,
                        .recorder = recorder,
                        .last_queued = -1};
    struct tick tick = schedule_first_tick(&config->schedule, config->margin_ns);
    for (int64_t sequence = 0; sequence < config->schedule.count; sequence++) {
        if (!run_cycle(&loop, (struct cycle){sequence, tick.time_ns})) {
            break;
        }
        tick = period_next_tick(&config->schedule.period, tick);
    }
    collect_last_reports(&loop);
    return loop.totals;
}
