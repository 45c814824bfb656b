#include "round_trip/requests.h"

#include "base/stop.h"

enum { MAX_ATTEMPTS = 64, MAX_UNEXPLAINED_FAILURES = 3 };

/* With the timeout, how long the first reply may take: enough for ARP to try twice. */
static const int64_t patience_ns = 2 * NS_PER_S;
/* For duplicates after the last reply; and for the receiving thread, after a stall of both. */
static const int64_t moment_ns = 50 * NS_PER_MS;
static const int64_t look_interval_ns = 5 * NS_PER_MS;
/* base/stop.h allows five seconds in all. */
static const int64_t longest_wait_after_stop_ns = 4 * NS_PER_S;

struct loop {
    const struct round_trip_config* config;
    struct account* account;
    struct replies* replies;
    int64_t give_up_ns; /* if nothing has answered by then */
    bool last_chance;
    bool gave_up;
};

static bool stop_or_wait_until(struct loop* loop, int64_t tai_ns, int64_t* woke_ns) {
    if (!loop->config->busy_poll) {
        return stop_or_sleep_until(tai_ns, woke_ns);
    }
    /* At least once in each cycle, or a loop that is behind would take no reply at all. */
    do {
        replies_poll(loop->replies);
        *woke_ns = nanos_now(CLOCK_TAI);
    } while (*woke_ns < tai_ns && !stop_requested());
    return stop_allows_cycle(*woke_ns - tai_ns);
}

/* Returns false at a stop, and on giving up. */
static bool await_tick(struct loop* loop, int64_t tick_ns, int64_t* woke_ns) {
    while (loop->give_up_ns < tick_ns && !replies_any(loop->replies)) {
        if (!stop_or_wait_until(loop, loop->give_up_ns, woke_ns)) {
            return false;
        }
        if (loop->last_chance && !replies_any(loop->replies)) {
            loop->gave_up = true;
            return false;
        }
        loop->last_chance = true;
        loop->give_up_ns = *woke_ns + moment_ns;
    }
    return stop_or_wait_until(loop, tick_ns, woke_ns);
}

/* Returns 0 or an errno. A send that only delivered an ICMP error is made again. */
static int send_request(struct loop* loop, struct cycle cycle, int64_t* sent_ns) {
    struct account* account = loop->account;
    int unexplained = 0;
    for (int attempt = 1;; attempt++) {
        *sent_ns = nanos_now(CLOCK_TAI);
        replies_expect(loop->replies, cycle.sequence, *sent_ns);
        const int error = channel_send(account->channel, cycle.intended_ns);
        if (error == 0 || !channel_error_may_be_icmp(error)) {
            return error;
        }
        const int64_t before = account->totals.unreachable;
        account_collect(account, NULL);
        unexplained += account->totals.unreachable == before;
        if (unexplained == MAX_UNEXPLAINED_FAILURES || attempt == MAX_ATTEMPTS) {
            return error;
        }
    }
}

static bool run_cycle(struct loop* loop, struct cycle cycle) {
    struct account* account = loop->account;
    payload_write(channel_payload(account->channel), account->stream, cycle);
    int64_t woke_ns;
    if (!await_tick(loop, cycle.intended_ns, &woke_ns)) {
        return false;
    }
    /* The earlier cycles' reports: after the send, this would compete with the reply. */
    account_collect(account, NULL);
    int64_t sent_ns;
    const int error = send_request(loop, cycle, &sent_ns);
    account_note_cycle(account, cycle, woke_ns, sent_ns);
    if (error != 0) {
        account_note_refusal(account, cycle, error);
    }
    if (cycle.sequence == 0) {
        loop->give_up_ns = sent_ns + patience_ns + loop->config->timeout_ns;
    }
    return true;
}

static int64_t earlier(int64_t a_ns, int64_t b_ns) {
    return a_ns < b_ns ? a_ns : b_ns;
}

static void await_last_replies(struct loop* loop) {
    const struct send_totals* totals = &loop->account->totals;
    int64_t now_ns = nanos_now(CLOCK_MONOTONIC);
    int64_t until_ns = now_ns + loop->config->timeout_ns;
    while (now_ns < until_ns) {
        if (loop->config->busy_poll) {
            replies_poll(loop->replies);
        } else {
            nanos_sleep_until(CLOCK_MONOTONIC, earlier(until_ns, now_ns + look_interval_ns));
        }
        now_ns = nanos_now(CLOCK_MONOTONIC);
        if (replies_complete(loop->replies, totals->cycles - totals->refused)) {
            until_ns = earlier(until_ns, now_ns + moment_ns);
        }
        if (stop_requested()) {
            until_ns = earlier(until_ns, now_ns + longest_wait_after_stop_ns);
        }
    }
}

void requests_run(const struct round_trip_config* config, struct account* account,
                  struct replies* replies) {
    struct loop loop = {
        .config = config, .account = account, .replies = replies, .give_up_ns = INT64_MAX};
    const struct schedule* schedule = &config->send.schedule;
    struct tick tick = schedule_first_tick(schedule, 0);
    replies_begin(replies, account->recorder, tick);
    for (int64_t sequence = 0; sequence < schedule->count; sequence++) {
        if (!run_cycle(&loop, (struct cycle){sequence, tick.time_ns})) {
            break;
        }
        tick = period_next_tick(&schedule->period, tick);
    }
    if (account->totals.cycles > 0 && !loop.gave_up) {
        await_last_replies(&loop);
    }
    account_collect(account, NULL);
}
