#include "send/account.h"

#include "base/nanos.h"
#include "net/errqueue.h"

enum { TRACK_SENDS, TRACK_STAMPS, TRACK_DROPS, TRACK_HARDWARE, TRACK_QUEUED };
_Static_assert(TRACK_QUEUED + 1 == ACCOUNT_TRACKS, "the tracks after these are the caller's");

/* How long after the last launch time a report may still come, and how often to look. */
static const int64_t linger_ns = 250 * NS_PER_MS;
static const int64_t linger_step_ns = 2 * NS_PER_MS;

struct account account_open(const struct send_config* config, const struct stream* stream,
                            struct channel* channel, struct recorder* recorder) {
    return (struct account){.config = config,
                            .stream = stream,
                            .channel = channel,
                            .recorder = recorder,
                            .last_queued = -1};
}

void account_tracks(const struct send_config* config, struct track tracks[RECORDER_MAX_TRACKS]) {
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

static void note_drop(struct account* account, struct cycle cycle, enum takt_drop_reason reason,
                      int error) {
    const struct sample row = {TRACK_DROPS, {cycle.sequence, cycle.intended_ns, reason, error}};
    recorder_add(account->recorder, &row);
    switch (reason) {
    case TAKT_DROP_SEND_FAILED:
        account->totals.refused++;
        account->totals.last_refusal = error;
        break;
    case TAKT_DROP_INVALID_PARAM:
        account->totals.invalid_param++;
        break;
    case TAKT_DROP_MISSED:
        account->totals.missed++;
        break;
    }
}

static void record_stamp(struct account* account, uint32_t track, const struct report* report) {
    const struct sample row = {
        track, {report->cycle.sequence, report->cycle.intended_ns, report->time_ns}};
    recorder_add(account->recorder, &row);
}

static void note_stamp(struct account* account, const struct report* report, bool at_once) {
    record_stamp(account, TRACK_STAMPS, report);
    const int64_t error_ns =
        report->time_ns + account->stream->tai_offset_s * NS_PER_S - report->cycle.intended_ns;
    spread_add(&account->totals.launch_error, error_ns);
    account->totals.unheld += at_once && error_ns < 0;
}

/* A frame gets one such timestamp from each device that it passes, such as a VLAN's and its parent.
 */
static void note_queued(struct account* account, const struct report* report) {
    if (account->config->channel.stage_stamps && report->cycle.sequence != account->last_queued) {
        account->last_queued = report->cycle.sequence;
        record_stamp(account, TRACK_QUEUED, report);
    }
}

bool account_collect(struct account* account, const struct cycle* just_sent) {
    bool dropped = false;
    struct report report;
    while (
        errqueue_next(channel_fd(account->channel), account->stream, account->tickets, &report)) {
        const bool at_once = just_sent != NULL && report.cycle.sequence == just_sent->sequence;
        switch (report.kind) {
        case REPORT_QUEUED:
            note_queued(account, &report);
            break;
        case REPORT_STAMP:
            note_stamp(account, &report, at_once);
            break;
        case REPORT_HARDWARE:
            record_stamp(account, TRACK_HARDWARE, &report);
            account->totals.hardware_stamped++;
            break;
        case REPORT_DROP:
            note_drop(account, report.cycle, report.reason, report.error);
            dropped = dropped || at_once;
            break;
        case REPORT_ICMP:
            account->totals.unreachable++;
            account->totals.last_unreachable = report.error;
            break;
        }
    }
    return dropped;
}

void account_note_cycle(struct account* account, struct cycle cycle, int64_t woke_ns,
                        int64_t sent_ns) {
    const int64_t wake_target_ns = cycle.intended_ns - account->config->margin_ns;
    const struct sample row = {
        TRACK_SENDS, {cycle.sequence, cycle.intended_ns, wake_target_ns, woke_ns, sent_ns}};
    recorder_add(account->recorder, &row);
    spread_add(&account->totals.wakeup_latency, woke_ns - wake_target_ns);
    account->totals.missed_ticks +=
        sent_ns - wake_target_ns >= account->config->schedule.period.whole_ns;
    account->totals.cycles++;
}

void account_note_refusal(struct account* account, struct cycle cycle, int error) {
    note_drop(account, cycle, TAKT_DROP_SEND_FAILED, error);
}

static bool reports_due(const struct account* account) {
    const struct send_totals* totals = &account->totals;
    return send_totals_unaccounted(totals) > 0 ||
           (account->config->channel.hardware_stamps &&
            totals->hardware_stamped < totals->launch_error.count);
}

void account_collect_last(struct account* account) {
    if (!account->config->channel.stamps && !account->config->channel.txtime) {
        return;
    }
    int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + account->config->margin_ns + linger_ns;
    while (reports_due(account) && nanos_now(CLOCK_MONOTONIC) < until_ns) {
        const int64_t unaccounted = send_totals_unaccounted(&account->totals);
        nanos_sleep_for(linger_step_ns);
        account_collect(account, NULL);
        /* A shaper may still be working through its queue. */
        if (send_totals_unaccounted(&account->totals) < unaccounted) {
            until_ns = nanos_now(CLOCK_MONOTONIC) + account->config->margin_ns + linger_ns;
        }
    }
}
