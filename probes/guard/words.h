/* A program and its arguments, each ended by a zero byte, as in wire/control.h. */
#ifndef TAKT_GUARD_WORDS_H
#define TAKT_GUARD_WORDS_H

#include <stdbool.h>
#include <stddef.h>

struct words {
    char* bytes;
    size_t length;
};

static inline bool words_valid(struct words words) {
    return words.length > 0 && words.bytes[0] != '\0' && words.bytes[words.length - 1] == '\0';
}

#endif
