/* A function that can fail returns false or NULL, and says why in a struct failure. */
#ifndef TAKT_BASE_FAILURE_H
#define TAKT_BASE_FAILURE_H

#include <stdbool.h>

enum exit_status { STATUS_DONE = 0, STATUS_BAD_USAGE = 2, STATUS_SYSTEM_FAILED = 3 };

struct failure {
    char text[512];
};

/* The text says what failed, where, and what to try. Returns false, for `return failure_set()`. */
bool failure_set(struct failure* failure, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/* Prints the failure, and returns the status. */
enum exit_status failure_exit(const struct failure* failure, enum exit_status status);

#endif
