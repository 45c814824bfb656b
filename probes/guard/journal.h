/* The undo steps, oldest first, and their copy on disk. The file is replaced whole at each change,
 * so a guard that is killed leaves the old list or the new one. An empty journal has no file. */
#ifndef TAKT_GUARD_JOURNAL_H
#define TAKT_GUARD_JOURNAL_H

#include "guard/claim.h"
#include "guard/words.h"

enum { JOURNAL_MAX_STEPS = 4096 };

struct journal {
    const struct claim* claim;
    char name[48];
    size_t count;
    size_t leftover; /* this many of the oldest steps are an earlier guard's */
    struct words steps[JOURNAL_MAX_STEPS];
};

/* Reads what an earlier guard left. Close it even after a failure. */
bool journal_open(struct journal* journal, const struct claim* claim, struct failure* failure);
void journal_close(struct journal* journal);

/* Copies the words. After a failure the step is not in the journal. */
bool journal_add(struct journal* journal, struct words step, struct failure* failure);

/* After a failure the step is gone from memory, but still in the file. */
bool journal_remove(struct journal* journal, size_t index, struct failure* failure);

#endif
