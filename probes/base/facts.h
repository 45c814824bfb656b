/* The key=value lines of a text record. Start from all zeros. */
#ifndef TAKT_BASE_FACTS_H
#define TAKT_BASE_FACTS_H

#include "base/failure.h"

#include <stddef.h>

/* Room for a list of 256 IPv6 addresses among the rest. */
struct facts {
    size_t length;
    char text[20480];
};

/* A line break in the value becomes a space. A line that does not fit is left out whole. */
void facts_add(struct facts* facts, const char* key, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/* To standard output, at once. */
bool facts_print(const struct facts* facts, struct failure* failure);

#endif
