/* Each responder's figures, in bounded memory. They serve the summary and the decision to end;
 * the recording does not depend on them. */
#ifndef TAKT_ROUND_TRIP_TALLY_H
#define TAKT_ROUND_TRIP_TALLY_H

#include "base/spread.h"
#include "round_trip/config.h"

/* A reply is judged only while its request is among this many newest ones. */
enum { TALLY_WINDOW = 8192 };

struct responder {
    struct in6_addr ip;
    bool expected;
    struct spread round_trip; /* of the first reply to each request */
    int64_t missed_deadlines;
    int64_t late_cycles;
    int64_t duplicates;
    int64_t reordered;
    int64_t next_sequence; /* one past the highest seen */
    uint8_t seen[TALLY_WINDOW / 8];
};

struct tally {
    const struct round_trip_config* config;
    int64_t answers;  /* first replies from expected responders */
    int64_t unjudged; /* replies older than the window, or from one responder too many */
    size_t count;
    struct responder responders[ROUND_TRIP_MAX_RESPONDERS];
};

struct timed_reply {
    struct in6_addr ip;
    struct cycle cycle;
    int64_t sent_ns; /* TAKT_SAMPLE_MISSING once the request has left the window */
    int64_t time_ns;
};

/* The responders that are known beforehand get their places, whether or not they answer. */
void tally_init(struct tally* tally, const struct round_trip_config* config);

void tally_add(struct tally* tally, const struct timed_reply* reply);

#endif
