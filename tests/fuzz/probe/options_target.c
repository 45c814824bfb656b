#include "base/quantity.h"
#include "echo/config.h"
#include "receive/config.h"
#include "round_trip/config.h"
#include "tests/fuzz/probe/targets.h"
#include "tune/discipline.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 64 };

static void check_address(const union address* address) {
    if (address->any.sa_family != AF_PACKET) {
        union address again;
        struct failure failure;
        assert(address_parse_udp(address_format_udp(address).text, &again, &failure));
        assert(memcmp(address, &again, address_length(address)) == 0);
    }
}

/* The sums of a run that starts today must not overflow, up to its last tick. */
static void check_schedule(const struct schedule* schedule) {
    const int64_t today_ns = 1800000000 * NS_PER_S;
    const int64_t anchor_ns =
        schedule->base_time_ns == OPTION_UNSET ? 0 : schedule->base_time_ns + schedule->offset_ns;
    const struct tick first = period_first_tick(&schedule->period, anchor_ns, today_ns);
    assert(first.time_ns >= today_ns && first.time_ns <= today_ns + schedule->period.whole_ns);
    const struct tick last = period_tick_after(&schedule->period, first, schedule->count - 1);
    assert(period_next_tick(&schedule->period, last).time_ns ==
           period_tick_after(&schedule->period, first, schedule->count).time_ns);
}

static void check_sending(const struct send_config* config) {
    check_address(&config->channel.destination);
    check_schedule(&config->schedule);
    struct facts facts = {0};
    schedule_describe(&config->schedule, &facts);
}

static bool parse(int argc, char** argv, struct failure* failure) {
    struct round_trip_config trip;
    struct echo_config echo;
    struct receive_config receive;
    struct discipline discipline;
    if (strcmp(argv[0], "send") == 0 && send_config_parse(argc, argv, &trip.send, failure)) {
        check_sending(&trip.send);
    } else if (strcmp(argv[0], "round-trip") == 0 &&
               round_trip_config_parse(argc, argv, &trip, failure)) {
        check_sending(&trip.send);
        assert(trip.expected.count <= ROUND_TRIP_MAX_RESPONDERS);
    } else if (strcmp(argv[0], "echo") == 0 && echo_config_parse(argc, argv, &echo, failure)) {
        check_address(&echo.listener.address);
    } else if (strcmp(argv[0], "receive") == 0 &&
               receive_config_parse(argc, argv, &receive, failure)) {
        check_address(&receive.listener.address);
    } else {
        /* With no command, the word is the list of `clocks --restore`. */
        return discipline_parse(argv[0], &discipline, failure);
    }
    return true;
}

void fuzz_options(const uint8_t* bytes, size_t length) {
    char* text = strndup(length > 0 ? (const char*)bytes : "", length);
    char* rest = text;
    char* argv[MOST_WORDS];
    int argc = 0;
    while (rest != NULL && argc < MOST_WORDS) {
        const char* word = strsep(&rest, "\n");
        /* Help would end the process. Each word has its own memory, so that a read past it shows.
         */
        const bool help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
        argv[argc++] = strdup(help ? "" : word);
    }
    struct failure failure;
    if (argc > 0) {
        parse(argc, argv, &failure);
    }
    while (argc > 0) {
        free(argv[--argc]);
    }
    free(text);
}
