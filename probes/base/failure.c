#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool failure_set(struct failure* failure, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
    return false;
}

void failure_print(const struct failure* failure) {
    fprintf(stderr, "takt-probe: %s\n", failure->text);
}
