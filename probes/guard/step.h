/* An undo step while it runs. Its input is empty, and its output is kept only to explain a failure.
 * No call waits. */
#ifndef TAKT_GUARD_STEP_H
#define TAKT_GUARD_STEP_H

#include "guard/process.h"

#include <poll.h>

struct step {
    struct process process;
    size_t said_length;
    char said[200]; /* the start of its standard error */
};

bool step_start(struct step* step, struct words words, struct failure* failure);

void step_watch(const struct step* step, struct pollfd watches[PROCESS_PIPES]);
void step_serve(struct step* step);

/* Kills a step that is still running. Returns whether it succeeded; the failure is one line. */
bool step_finish(struct step* step, struct words words, struct failure* failure);

#endif
