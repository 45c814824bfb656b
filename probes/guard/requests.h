/* Serves the workbench's requests. */
#ifndef TAKT_GUARD_REQUESTS_H
#define TAKT_GUARD_REQUESTS_H

#include "guard/events.h"
#include "guard/journal.h"

/* Returns when it is time to end: true at the end of the input, and otherwise false, with the
 * reason (the lease, a signal or a malformed request) as the failure. */
bool requests_serve(struct events* events, struct journal* journal, int64_t lease_ns,
                    struct failure* failure);

#endif
