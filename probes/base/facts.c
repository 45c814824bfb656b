#include "base/facts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void facts_add(struct facts* facts, const char* key, const char* format, ...) {
    char value[1024];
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
