/* A process that outlives a killed guard just long enough to end its children's process groups.
 * The kernel tells only a guard's own children of its death, and not their workers. */
#ifndef TAKT_GUARD_WATCHER_H
#define TAKT_GUARD_WATCHER_H

#include "base/failure.h"

#include <sys/types.h>

enum { WATCHER_GROUPS = 128 };

struct watcher {
    pid_t pid;
    int lifeline;          /* a pipe, whose closing is the watcher's cue */
    _Atomic pid_t* groups; /* in shared memory, so that telling it never waits */
};

/* Before the guard opens its link and its lock, which the watcher must not hold. */
bool watcher_start(struct watcher* watcher, struct failure* failure);

/* The place is below WATCHER_GROUPS. Group 0 empties it. */
void watcher_note(struct watcher* watcher, size_t place, pid_t group);

/* For a guard that has stopped its children itself. */
void watcher_end(struct watcher* watcher);

#endif
