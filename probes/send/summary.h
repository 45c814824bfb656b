/* A run's totals: for the end record, and in words for the person who started it. */
#ifndef TAKT_SEND_SUMMARY_H
#define TAKT_SEND_SUMMARY_H

#include "send/account.h"

void send_summary_describe(const struct send_config* config, const struct send_totals* totals,
                           struct facts* end);

/* To standard error: a warning with a remedy for each thing that went wrong. */
void send_summary_warn(const struct send_config* config, const struct send_totals* totals);

/* The figures, then those warnings. */
void send_summary_print(const struct send_config* config, const struct send_totals* totals);

#endif
