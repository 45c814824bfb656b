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
    const int64_t returned_ns = nanos_now(CLOCK_TAI);
    spike_check(cycle.sequence, cycle.intended_ns - account->config->margin_ns, TAKT_SAMPLE_MISSING,
                returned_ns);
    if (account->tickets != NULL) {
        const int64_t tai_ns = account->stream->tai_offset_s * NS_PER_S;
        tickets_note_send(account->tickets, cycle, sent_ns - tai_ns, returned_ns - tai_ns,
                          error != 0);
    }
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
    static struct tickets tickets;
    if (channel_numbers_stamps(&config->channel)) {
        tickets_init(&tickets);
        account.tickets = &tickets;
    }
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
