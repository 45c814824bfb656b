/* A command's options as one table, from which both the parser and the help text work. */
#ifndef TAKT_BASE_OPTIONS_H
#define TAKT_BASE_OPTIONS_H

#include "base/failure.h"
#include "base/period.h"

#include <stdint.h>

/* For a number whose option was not given. No option accepts a negative value. */
enum { OPTION_UNSET = -1 };

/* A table ends with an entry that has no name. */
struct option_spec {
    const char* name;
    char letter; /* of the short form, if there is one */
    const char* value_name;
    const char* help;

    /* Exactly one of these says where the value goes, and so how it is read. */
    bool* flag;
    const char** text;
    int64_t* integer;
    int64_t* duration_ns;
    struct period* period;

    /* Inclusive limits for the last three. */
    int64_t min;
    int64_t max;
};

/* The help text around the list of options. */
struct usage {
    const char* above;
    const char* below; /* may be NULL */
};

/* argv[0] is the command's name. The target of an option that is not given keeps its value. Every
 * command has --help, at which this prints the help and ends the process. */
bool options_parse(const struct option_spec* table, const struct usage* usage, int argc,
                   char** argv, struct failure* failure);

#endif
