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

#define OPTION_HELP(target)                                                                        \
    { "help", 'h', NULL, "show this text", .flag = (target) }

/* argv[0] is the command's name. The target of an option that is not given keeps its value. */
bool options_parse(const struct option_spec* table, int argc, char** argv, struct failure* failure);

void options_print_help(const struct option_spec* table);

#endif
