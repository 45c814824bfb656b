#include "round_trip/config.h"

#include "base/quantity.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const struct usage usage = {
    .above = "Usage: takt-probe round-trip --udp ADDRESS:PORT [OPTION...]\n\n"
             "Sends one request each period to takt-probe echo or any UDP echo, times each reply,\n"
             "and ends with a summary on standard error. Ctrl-C ends a run early and cleanly.\n",
    .below = "\nForty responders that answer a broadcast:\n"
             "  takt-probe round-trip --udp 192.0.2.255:7788 --expect 40 --deadline 1ms\n\n"
             "Exit status: 0 done, even with loss; 2 bad usage; 3 no reply, or the system failed."};

static bool add_expected(struct round_trip_config* config, const char* text, size_t length,
                         struct failure* failure) {
    struct expectation* expected = &config->expected;
    const bool ipv4 = config->send.channel.destination.any.sa_family == AF_INET;
    struct in6_addr ip;
    if (!address_parse_ip(text, length, &ip) || (IN6_IS_ADDR_V4MAPPED(&ip) != 0) != ipv4) {
        return failure_set(failure,
                           "--expect takes a number from 1 to %d, or %s addresses joined by "
                           "commas, and '%.*s' is neither.",
                           ROUND_TRIP_MAX_RESPONDERS, ipv4 ? "IPv4" : "IPv6", (int)length, text);
    }
    for (size_t i = 0; i < expected->count; i++) {
        if (IN6_ARE_ADDR_EQUAL(&expected->addresses[i], &ip)) {
            return failure_set(failure, "--expect names %.*s twice.", (int)length, text);
        }
    }
    if (expected->count == ROUND_TRIP_MAX_RESPONDERS) {
        return failure_set(failure, "--expect takes up to %d addresses.",
                           ROUND_TRIP_MAX_RESPONDERS);
    }
    expected->addresses[expected->count++] = ip;
    return true;
}

static bool resolve_expected(struct round_trip_config* config, const char* text,
                             struct failure* failure) {
    if (!config->group) {
        return failure_set(failure,
                           "--expect is for a broadcast or multicast address, and %s is neither. "
                           "`ip address` shows this device's subnets.",
                           config->send.destination);
    }
    int64_t count = 0;
    if (quantity_parse_integer(text, &count) && count >= 1 && count <= ROUND_TRIP_MAX_RESPONDERS) {
        config->expected.count = (size_t)count;
        return true;
    }
    config->expected.named = true;
    for (;; text++) {
        const size_t length = strcspn(text, ",");
        if (!add_expected(config, text, length, failure)) {
            return false;
        }
        text += length;
        if (*text == '\0') {
            return true;
        }
    }
}

bool round_trip_config_parse(int argc, char** argv, struct round_trip_config* config,
                             struct failure* failure) {
    *config = (struct round_trip_config){
        .send = send_config_default(), .deadline_ns = OPTION_UNSET, .timeout_ns = NS_PER_S};
    config->send.channel.replies = true;
    struct send_words words = {0};
    const char* expect = NULL;
    const struct option_spec table[] = {
        {"udp", 0, "ADDRESS:PORT", "the echo, or a broadcast or multicast address",
         .text = &words.udp},
        SEND_OPTIONS(&config->send, &words),
        {"deadline", 0, "TIME", "count the round trips that are longer",
         .duration_ns = &config->deadline_ns, .min = 1, .max = 3600 * NS_PER_S},
        {"timeout", 0, "TIME", "wait this long for the last replies (default 1s)",
         .duration_ns = &config->timeout_ns, .max = 3600 * NS_PER_S},
        {"expect", 0, "N|IP,IP,...", "how many of a group should answer, or which",
         .text = &expect},
        {"busy-poll", 0, NULL, "never sleep; needs a CPU of its own", .flag = &config->busy_poll},
        SPIKE_OPTIONS(&config->send.session.spike),
        SESSION_OPTION_AWAIT_START(&config->send.session),
        SESSION_OPTIONS(&config->send.session),
        {0}};
    if (!options_parse(table, &usage, argc, argv, failure)) {
        return false;
    }
    if (words.udp == NULL) {
        return failure_set(
            failure, "round-trip needs --udp ADDRESS:PORT. Try `takt-probe round-trip --help`.");
    }
    if (!send_config_resolve(&config->send, &words, failure)) {
        return false;
    }
    const union address* to = &config->send.channel.destination;
    if (address_is_wildcard(to)) {
        return failure_set(failure, "%s is for listening. Give the echo's own address.", words.udp);
    }
    config->group = address_is_multicast(to) || address_is_broadcast(to);
    return expect == NULL || resolve_expected(config, expect, failure);
}

static void describe_named(const struct expectation* expected, struct facts* hello) {
    char list[ROUND_TRIP_MAX_RESPONDERS * sizeof(struct address_text)] = "";
    size_t length = 0;
    for (size_t i = 0; i < expected->count; i++) {
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i > 0 ? "," : "",
                                   address_format_ip(&expected->addresses[i]).text);
    }
    facts_add(hello, "expect", "%s", list);
}

void round_trip_config_describe(const struct round_trip_config* config, const struct stream* stream,
                                struct facts* hello) {
    send_config_describe(&config->send, "round-trip", stream, hello);
    facts_add(hello, "group", "%s", config->group ? "yes" : "no");
    facts_add(hello, "busy_poll", "%s", config->busy_poll ? "yes" : "no");
    facts_add(hello, "timeout_ns", "%" PRId64, config->timeout_ns);
    if (config->deadline_ns != OPTION_UNSET) {
        facts_add(hello, "deadline_ns", "%" PRId64, config->deadline_ns);
    }
    if (config->expected.named) {
        describe_named(&config->expected, hello);
    } else if (config->expected.count > 0) {
        facts_add(hello, "expect", "%zu", config->expected.count);
    }
}
