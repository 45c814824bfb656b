/* The command line of takt-probe round-trip. */
#ifndef TAKT_ROUND_TRIP_CONFIG_H
#define TAKT_ROUND_TRIP_CONFIG_H

#include "send/config.h"

enum { ROUND_TRIP_MAX_RESPONDERS = 256 };

struct expectation {
    size_t count; /* 0 without --expect */
    bool named;
    struct in6_addr addresses[ROUND_TRIP_MAX_RESPONDERS]; /* if named */
};

struct round_trip_config {
    struct send_config send;
    int64_t deadline_ns; /* or OPTION_UNSET */
    int64_t timeout_ns;
    bool busy_poll;
    bool group; /* broadcast or multicast */
    struct expectation expected;
};

/* Asks the system only whether the address is a subnet's broadcast address. */
bool round_trip_config_parse(int argc, char** argv, struct round_trip_config* config,
                             struct failure* failure);

/* Starts the hello record. */
void round_trip_config_describe(const struct round_trip_config* config, const struct stream* stream,
                                struct facts* hello);

#endif
