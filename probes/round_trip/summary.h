/* A run's totals: for the end record, and in words for the person who started it. */
#ifndef TAKT_ROUND_TRIP_SUMMARY_H
#define TAKT_ROUND_TRIP_SUMMARY_H

#include "round_trip/replies.h"

struct round_trip_outcome {
    const struct round_trip_config* config;
    const struct send_totals* sent;
    const struct reply_totals* received;
};

/* Fails, with the likeliest cause, if there were requests and not one reply. */
bool round_trip_summary_check(const struct round_trip_outcome* outcome, struct failure* failure);

/* Adds the totals to the end record, and prints them and any warnings on standard error. */
void round_trip_summary_report(const struct round_trip_outcome* outcome, struct facts* end);

#endif
