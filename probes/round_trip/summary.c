#include "round_trip/summary.h"

#include "base/quantity.h"
#include "base/summary.h"
#include "net/backlog.h"
#include "send/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool explain_icmp(const char* to, int error, struct failure* failure) {
    if (error == ECONNREFUSED) {
        return failure_set(failure,
                           "no reply from %s: ICMP says that the port is closed. Start `takt-probe "
                           "echo --udp %s` there, or check the port and the firewall.",
                           to, to);
    }
    if (error == EMSGSIZE) {
        return failure_set(failure,
                           "no reply from %s: ICMP says that the payload is too large for the "
                           "path. Run again to learn the largest --size that fits.",
                           to);
    }
    return failure_set(failure,
                       "no reply from %s: ICMP says that the host is unreachable (%s). Check the "
                       "address, the cable, `ip route`, `ip neigh` and the firewall.",
                       to, strerror(error));
}

bool round_trip_summary_check(const struct round_trip_outcome* outcome, struct failure* failure) {
    const struct send_totals* sent = outcome->sent;
    const struct reply_totals* received = outcome->received;
    const char* to = outcome->config->send.destination;
    if (sent->cycles == 0 || received->replies > 0) {
        return true;
    }
    if (sent->refused == sent->cycles) {
        return failure_set(failure,
                           "the kernel refused every request to %s: %s. Check the link, the route, "
                           "the firewall and `tc -s qdisc`.",
                           to, strerror(sent->last_refusal));
    }
    if (received->other_source.any.sa_family != AF_UNSPEC) {
        const struct address_text other = address_format_udp(&received->other_source);
        return failure_set(failure,
                           "no reply from %s: replies came from another address, %s. Ask that "
                           "one, or bind the echo to the one asked.",
                           to, other.text);
    }
    if (sent->unreachable > 0) {
        return explain_icmp(to, sent->last_unreachable, failure);
    }
    if (received->foreign > 0) {
        return failure_set(failure,
                           "no reply from %s: %" PRId64 " datagrams came, but none began with a "
                           "request's 32 bytes. Check that the server is a plain UDP echo.",
                           to, received->foreign);
    }
    return failure_set(
        failure,
        "no reply from %s: nothing came, not even an ICMP error. Check that the "
        "host is up, that an echo listens there%s, and that no firewall drops UDP.",
        to, outcome->config->group ? " (on the group, or on 0.0.0.0 for broadcasts)" : "");
}

static void print_only_responder(const struct round_trip_outcome* outcome) {
    const struct responder* responder = &outcome->received->tally.responders[0];
    summary_print_spread("round trip", &responder->round_trip);
    if (outcome->config->deadline_ns != OPTION_UNSET) {
        summary_print_count("missed deadlines", responder->missed_deadlines);
        summary_print_count("late cycles", responder->late_cycles);
    }
    summary_print_count("lost", outcome->sent->cycles - responder->round_trip.count);
    summary_print_count("duplicates", responder->duplicates);
    summary_print_count("reordered", responder->reordered);
}

static void print_member(const struct round_trip_outcome* outcome, const struct responder* member) {
    const struct spread* trip = &member->round_trip;
    fprintf(stderr, "  %-16s ", address_format_ip(&member->ip).text);
    if (trip->count == 0) {
        fputs("never answered\n", stderr);
        return;
    }
    fprintf(stderr, "min %s, mean %s, max %s, ", quantity_format_duration(trip->min_ns).text,
            quantity_format_duration(spread_mean_ns(trip)).text,
            quantity_format_duration(trip->max_ns).text);
    if (outcome->config->deadline_ns != OPTION_UNSET) {
        fprintf(stderr, "missed deadlines %" PRId64 ", late cycles %" PRId64 ", ",
                member->missed_deadlines, member->late_cycles);
    }
    fprintf(stderr, "lost %" PRId64 ", duplicates %" PRId64 ", reordered %" PRId64 "%s\n",
            outcome->sent->cycles - trip->count, member->duplicates, member->reordered,
            outcome->config->expected.named && !member->expected ? ", not expected" : "");
}

static void print_group(const struct round_trip_outcome* outcome) {
    const struct tally* tally = &outcome->received->tally;
    for (size_t i = 0; i < tally->count; i++) {
        print_member(outcome, &tally->responders[i]);
    }
    const size_t expected = outcome->config->expected.count;
    if (tally->count < expected) {
        fprintf(stderr, "  %zu of the %zu expected never answered\n", expected - tally->count,
                expected);
    }
}

static void warn(const struct round_trip_outcome* outcome) {
    const struct reply_totals* received = outcome->received;
    if (outcome->sent->unreachable > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " ICMP errors came, the last \"%s\". The echo or the way to it "
                "was gone for part of the run.\n",
                outcome->sent->unreachable, strerror(outcome->sent->last_unreachable));
    }
    if (received->shortened > 0) {
        fprintf(stderr,
                "warning: %" PRId64 " replies were shorter than their requests, so the way back "
                "carried less. Enlarge the echo's buffer, or lower --size.\n",
                received->shortened);
    }
    if (received->other_source.any.sa_family != AF_UNSPEC) {
        fprintf(stderr,
                "warning: requests also came back from %s, which was not asked. They count as "
                "foreign.\n",
                address_format_udp(&received->other_source).text);
    }
    if (received->tally.unjudged > 0) {
        fprintf(stderr,
                "warning: this summary leaves out %" PRId64 " replies that were %d cycles late, or "
                "beyond %d responders. A recording has them all.\n",
                received->tally.unjudged, TALLY_WINDOW, ROUND_TRIP_MAX_RESPONDERS);
    }
    send_summary_warn(&outcome->config->send, outcome->sent);
}

void round_trip_summary_report(const struct round_trip_outcome* outcome, struct facts* end) {
    const struct send_config* send = &outcome->config->send;
    const struct reply_totals* received = outcome->received;
    send_summary_describe(send, outcome->sent, end);
    facts_add(end, "replies", "%" PRId64, received->replies);
    facts_add(end, "foreign", "%" PRId64, received->foreign);
    facts_add(end, "unreachable", "%" PRId64, outcome->sent->unreachable);
    facts_add(end, "shortened", "%" PRId64, received->shortened);
    if (received->other_source.any.sa_family != AF_UNSPEC) {
        facts_add(end, "other_source", "%s", address_format_udp(&received->other_source).text);
    }

    fprintf(stderr, "%" PRId64 " of %" PRId64 " requests to %s, one each %s\n",
            outcome->sent->cycles, send->schedule.count, send->destination,
            quantity_format_duration(send->schedule.period.whole_ns).text);
    (outcome->config->group ? print_group : print_only_responder)(outcome);
    summary_print_spread("wake-up latency", &outcome->sent->wakeup_latency);
    summary_print_count("missed ticks", outcome->sent->missed_ticks);
    summary_print_count("foreign", received->foreign);
    backlog_report(received->socket_drops, end);
    /* Without any reply, the failure names the cause. */
    if (received->replies > 0) {
        warn(outcome);
    }
}
