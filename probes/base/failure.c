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

enum exit_status failure_exit(const struct failure* failure, enum exit_status status) {
    fprintf(stderr, "takt-probe: %s\n", failure->text);
    return status;
}
