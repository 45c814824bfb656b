/* The real-time loop of takt-probe send. It allocates nothing, and waits only for the clock. */
#ifndef TAKT_SEND_LOOP_H
#define TAKT_SEND_LOOP_H

#include "send/account.h"

/* Sends until the count is reached or a stop is requested, then collects the last reports. A cycle
 * that is late is sent at once; none is skipped. */
struct send_totals send_loop_run(const struct send_config* config, const struct stream* stream,
                                 struct channel* channel, struct recorder* recorder);

#endif
