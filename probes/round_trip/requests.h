/* The real-time loop that sends the requests. It allocates nothing, and waits only for the clock.
 */
#ifndef TAKT_ROUND_TRIP_REQUESTS_H
#define TAKT_ROUND_TRIP_REQUESTS_H

#include "round_trip/replies.h"

/* Sends until the count is reached, a stop is requested or it is plain that nobody answers; then
 * waits for the last replies. A cycle that is late is sent at once; none is skipped. */
void requests_run(const struct round_trip_config* config, struct account* account,
                  struct replies* replies);

#endif
