/* The right to be the one guard of this network namespace, and the folder that holds its files. */
#ifndef TAKT_GUARD_CLAIM_H
#define TAKT_GUARD_CLAIM_H

#include "base/failure.h"

struct claim {
    int folder_fd;
    int lock_fd;
    bool busy;        /* the claim failed because another guard has it */
    char folder[256]; /* for messages */
    char stem[32];    /* "net-INODE" */
};

/* Waits a few seconds for a guard that is just ending. Release it even after a failure. */
bool claim_take(struct claim* claim, struct failure* failure);
void claim_release(struct claim* claim);

#endif
