/* A program that the workbench started, from its START until it has had its DONE and its process
 * group is empty. No call waits. */
#ifndef TAKT_GUARD_CHILD_H
#define TAKT_GUARD_CHILD_H

#include "base/nanos.h"
#include "guard/link.h"
#include "guard/process.h"

#define CHILD_STOP_GRACE_NS (6 * NS_PER_S)

enum child_state {
    CHILD_FREE, /* all zeros */
    CHILD_RUNNING,
    CHILD_STOPPING, /* its group has had SIGTERM */
    CHILD_KILLED,   /* and SIGKILL */
    CHILD_ENDED     /* what it wrote is still being passed on */
};

struct child {
    enum child_state state;
    uint32_t id;
    bool stopped;
    bool reported; /* it has had its DONE, but left processes in its group */
    struct process process;
    struct queue input;
    int64_t deadline_ns;          /* of stopping or of being killed, on CLOCK_MONOTONIC */
    size_t unread[PROCESS_PIPES]; /* once it has ended */
};

bool child_start(struct child* child, uint32_t id, struct words words, struct failure* failure);
void child_give_input(struct child* child, struct link* link, const void* bytes, size_t length);
void child_stop(struct child* child);

bool child_alive(const struct child* child);

/* Fills the entries for poll, and brings `until_ns` forward if the child needs a look by then. */
void child_watch(const struct child* child, const struct link* link,
                 struct pollfd watches[PROCESS_PIPES], int64_t* until_ns);

/* After poll. In the end it sends DONE, and frees the child once its group is empty. */
void child_serve(struct child* child, struct link* link,
                 const struct pollfd watches[PROCESS_PIPES]);

#endif
