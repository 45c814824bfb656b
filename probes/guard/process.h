/* Starts a program in a process group of its own, with three pipes and no shell. */
#ifndef TAKT_GUARD_PROCESS_H
#define TAKT_GUARD_PROCESS_H

#include "base/failure.h"
#include "guard/words.h"

#include <stdint.h>
#include <sys/types.h>

enum { PROCESS_CANNOT_RUN = 126, PROCESS_NOT_FOUND = 127, PROCESS_SIGNALLED = 128 };
enum process_pipe { PROCESS_INPUT, PROCESS_OUTPUT, PROCESS_ERRORS, PROCESS_PIPES };

struct process {
    pid_t pid;
    int pipes[PROCESS_PIPES]; /* our ends, non-blocking; -1 once closed */
    bool exited;
    uint32_t status;
};

/* Once, first: sets the locale and the PATH that programs inherit. */
bool process_prepare(struct failure* failure);

/* A program that cannot be run still gives a process, which says why and exits as a shell would.
 * If the guard is killed, the process gets SIGTERM. */
bool process_start(struct process* process, struct words words, struct failure* failure);

void process_close_pipe(struct process* process, enum process_pipe pipe);
void process_close_pipes(struct process* process);

/* Any process that has ended, or 0. Never waits. */
pid_t process_reap(uint32_t* status);

#endif
