#include "send/loop.h"

#include "base/nanos.h"
#include "base/stop.h"

/* Returns false, with nothing sent, if a stop comes first. */
static bool run_cycle(struct account* account, struct cycle cycle) {
    payload_write(channel_payload(account->channel), account->stream, cycle);
    int64_t woke_ns;
    if (!stop_or_sleep_until(cycle.intended_ns - account->config->margin_ns, &woke_ns)) {
        return false;
    }
    const int64_t sent_ns = nanos_now(CLOCK_TAI);
    const int error = channel_send(account->channel, cycle.intended_ns);
    spike_check(cycle.sequence, cycle.intended_ns - account->config->margin_ns,
                nanos_now(CLOCK_TAI));
    account_note_cycle(account, cycle, woke_ns, sent_ns);

    /* On a raw socket a frame that etf refuses also fails sendmsg. That is one drop, not two. */
    if (!account_collect(account, &cycle) && error != 0) {
        account_note_refusal(account, cycle, error);
    }
    return true;
}

struct send_totals send_loop_run(const struct send_config* config, const struct stream* stream,
                                 struct channel* channel, struct recorder* recorder) {
    struct account account = account_open(config, stream, channel, recorder);
    struct tick tick = schedule_first_tick(&config->schedule, config->margin_ns);
    for (int64_t sequence = 0; sequence < config->schedule.count; sequence++) {
        if (!run_cycle(&account, (struct cycle){sequence, tick.time_ns})) {
            break;
        }
        tick = period_next_tick(&config->schedule.period, tick);
    }
    account_collect_last(&account);
    return account.totals;
}
