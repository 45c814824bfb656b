#include "base/facts.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void facts_add(struct facts* facts, const char* key, const char* format, ...) {
    char value[sizeof facts->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    for (char* at = strchr(value, '\n'); at != NULL; at = strchr(at, '\n')) {
        *at = ' ';
    }

    const size_t room = sizeof facts->text - facts->length;
    const int length = snprintf(facts->text + facts->length, room, "%s=%s\n", key, value);
    if (length > 0 && (size_t)length < room) {
        facts->length += (size_t)length;
    }
}

bool facts_print(const struct facts* facts, struct failure* failure) {
    if (fwrite(facts->text, 1, facts->length, stdout) != facts->length || fflush(stdout) != 0) {
        return failure_set(failure, "cannot write to standard output: %s.", strerror(errno));
    }
    return true;
}
