/* Putting the device back. */
#ifndef TAKT_GUARD_UNDO_H
#define TAKT_GUARD_UNDO_H

#include "guard/events.h"
#include "guard/journal.h"

/* Stops every child, then runs the steps from the newest down to the one at index `oldest`, each
 * for at most 30 s. A step that succeeds leaves the journal. Each other gets a line of ERRORS with
 * this id. Returns their number. It reads no requests, and never waits for the link. */
uint32_t undo_run(struct events* events, struct journal* journal, size_t oldest, uint32_t id);

#endif
