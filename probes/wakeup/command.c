#include "wakeup/command.h"

#include "base/quantity.h"
#include "base/schedule.h"
#include "base/stop.h"
#include "base/summary.h"
#include "net/payload.h"
#include "record/session.h"

#include <inttypes.h>
#include <stdio.h>

enum { TRACK_WAKEUPS };

static struct spread run_loop(const struct schedule* schedule, struct recorder* recorder) {
    struct spread latency = {0};
    struct tick tick = schedule_first_tick(schedule, 0);
    int64_t woke_ns;
    while (latency.count < schedule->count && stop_or_sleep_until(tick.time_ns, &woke_ns)) {
        const struct sample row = {TRACK_WAKEUPS, {latency.count, tick.time_ns, woke_ns}};
        recorder_add(recorder, &row);
        spike_check(latency.count, tick.time_ns, TAKT_SAMPLE_MISSING, woke_ns);
        spread_add(&latency, woke_ns - tick.time_ns);
        tick = period_next_tick(&schedule->period, tick);
    }
    return latency;
}

static bool run(const struct schedule* schedule, const struct session_config* session,
                struct failure* failure) {
    struct stream stream;
    if (!payload_new_stream(TAKT_FRAME_PERIODIC, 0, &stream, failure)) {
        return false;
    }
    struct facts hello = {0};
    session_describe("wakeup", stream.tai_offset_s, &hello);
    facts_add(&hello, "stream", "%016" PRIx64, stream.id);
    schedule_describe(schedule, &hello);
    const struct track tracks[RECORDER_MAX_TRACKS] = {
        [TRACK_WAKEUPS] = {"wakeups", "tai", "sequence,wake_target,woke"}};
    stop_on_signals();
    struct recorder* recorder = session_begin(session, &hello, tracks, failure);
    if (recorder == NULL) {
        return false;
    }
    const struct spread latency = run_loop(schedule, recorder);

    fprintf(stderr, "%" PRId64 " of %" PRId64 " wake-ups, one each %s\n", latency.count,
            schedule->count, quantity_format_duration(schedule->period.whole_ns).text);
    summary_print_spread("wake-up latency", &latency);
    struct facts end = {0};
    session_describe_end(NULL, latency.count == schedule->count, &end);
    facts_add(&end, "cycles", "%" PRId64, latency.count);
    return session_end(recorder, &end, failure);
}

static const struct usage usage = {
    .above = "Usage: takt-probe wakeup [OPTION...]\n\n"
             "Sleeps to each tick as send does, and measures how late it wakes. Sends nothing.\n"};

enum exit_status wakeup_command(int argc, char** argv) {
    struct schedule schedule = schedule_default();
    struct session_config session = session_default();
    const struct option_spec table[] = {SCHEDULE_OPTIONS(&schedule),
                                        SPIKE_OPTIONS(&session.spike),
                                        SESSION_OPTION_AWAIT_START(&session),
                                        SESSION_OPTIONS(&session),
                                        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (!schedule_resolve(&schedule, &failure) || !session_check(&session, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    return run(&schedule, &session, &failure) ? STATUS_DONE
                                              : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}
