/* The one place where the guard waits: for its link, its children, an undo step and signals. */
#ifndef TAKT_GUARD_EVENTS_H
#define TAKT_GUARD_EVENTS_H

#include "guard/child.h"
#include "guard/step.h"
#include "guard/watcher.h"

enum { EVENTS_MAX_CHILDREN = WATCHER_GROUPS };

struct events {
    struct link link;
    struct watcher watcher;
    struct child children[EVENTS_MAX_CHILDREN];
    size_t first_child;
    struct step* step; /* while one runs */
    int signal_fd;
    bool signalled; /* by SIGTERM or SIGINT */
};

/* Start from all zeros. Takes over the process's signals, and opens the link. */
bool events_open(struct events* events, struct failure* failure);
void events_close(struct events* events);

/* Waits until something happens, at most until that time on CLOCK_MONOTONIC, and serves it.
 * Requests are read only if `reading`, and are left for link_next. */
void events_wait(struct events* events, int64_t until_ns, bool reading);

/* The child of this id that has yet to get its DONE, or NULL. */
struct child* events_find_child(struct events* events, uint32_t id);
/* Also what earlier children of this id left in their groups. */
void events_stop_child(struct events* events, uint32_t id);
/* Tells the watcher of a child that has just been started. */
void events_note_child(struct events* events, const struct child* child);
/* NULL if all are in use. */
struct child* events_free_child(struct events* events);

bool events_any_child_alive(const struct events* events);
/* Whether a child has yet to get its DONE, or has left processes. */
bool events_any_child(const struct events* events);

#endif
