#include "round_trip/tally.h"

#include "wire/record.h"

#include <string.h>

static struct responder* admit(struct tally* tally, struct in6_addr ip, bool expected) {
    struct responder* responder = &tally->responders[tally->count++];
    responder->ip = ip;
    responder->expected = expected;
    return responder;
}

void tally_init(struct tally* tally, const struct round_trip_config* config) {
    /* Also touches every page, so that adding takes no page fault. */
    memset(tally, 0, sizeof *tally);
    tally->config = config;
    if (!config->group) {
        admit(tally, address_ip(&config->send.channel.destination), true);
    }
    for (size_t i = 0; config->expected.named && i < config->expected.count; i++) {
        admit(tally, config->expected.addresses[i], true);
    }
}

static struct responder* find(struct tally* tally, struct in6_addr ip) {
    for (size_t i = 0; i < tally->count; i++) {
        if (IN6_ARE_ADDR_EQUAL(&tally->responders[i].ip, &ip)) {
            return &tally->responders[i];
        }
    }
    const struct expectation* expected = &tally->config->expected;
    return tally->count < ROUND_TRIP_MAX_RESPONDERS
               ? admit(tally, ip, !expected->named && tally->count < expected->count)
               : NULL;
}

/* Returns what the mark was. */
static bool mark_seen(struct responder* responder, int64_t sequence, bool seen) {
    uint8_t* byte = &responder->seen[sequence % TALLY_WINDOW / 8];
    const uint8_t bit = (uint8_t)(1U << sequence % 8);
    const bool before = (*byte & bit) != 0;
    *byte = (uint8_t)(seen ? *byte | bit : *byte & ~bit);
    return before;
}

static void advance_window(struct responder* responder, int64_t sequence) {
    for (int64_t at = sequence; at >= responder->next_sequence && at > sequence - TALLY_WINDOW;
         at--) {
        mark_seen(responder, at, false);
    }
    responder->next_sequence = sequence + 1;
}

void tally_add(struct tally* tally, const struct timed_reply* reply) {
    struct responder* responder = find(tally, reply->ip);
    if (responder == NULL || reply->sent_ns == TAKT_SAMPLE_MISSING) {
        tally->unjudged++;
        return;
    }
    const bool behind = reply->cycle.sequence < responder->next_sequence;
    if (!behind) {
        advance_window(responder, reply->cycle.sequence);
    }
    if (mark_seen(responder, reply->cycle.sequence, true)) {
        responder->duplicates++;
        return;
    }
    responder->reordered += behind;
    tally->answers += responder->expected;
    spread_add(&responder->round_trip, reply->time_ns - reply->sent_ns);
    const int64_t deadline_ns = tally->config->deadline_ns;
    if (deadline_ns != OPTION_UNSET) {
        responder->missed_deadlines += reply->time_ns - reply->sent_ns > deadline_ns;
        responder->late_cycles += reply->time_ns - reply->cycle.intended_ns > deadline_ns;
    }
}
