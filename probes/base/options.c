#include "base/options.h"

#include "base/quantity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_duration(const struct option_spec* spec, const char* value, int64_t duration_ns,
                           struct failure* failure) {
    if (duration_ns < spec->min || duration_ns > spec->max) {
        return failure_set(failure, "--%s must be from %s to %s, and '%s' is not.", spec->name,
                           quantity_format_duration(spec->min).text,
                           quantity_format_duration(spec->max).text, value);
    }
    return true;
}

static bool store_value(const struct option_spec* spec, const char* value,
                        struct failure* failure) {
    if (spec->text != NULL) {
        *spec->text = value;
        return true;
    }
    if (spec->integer != NULL) {
        if (!quantity_parse_integer(value, spec->integer) || *spec->integer < spec->min ||
            *spec->integer > spec->max) {
            return failure_set(
                failure, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'.",
                spec->name, spec->min, spec->max, value);
        }
        return true;
    }
    if (spec->duration_ns != NULL) {
        if (!quantity_parse_duration(value, spec->duration_ns)) {
            return failure_set(failure,
                               "--%s takes a time with a unit (ns, us, ms, s) and no finer than "
                               "1 ns, such as 400us, not '%s'.",
                               spec->name, value);
        }
        return check_duration(spec, value, *spec->duration_ns, failure);
    }
    if (!quantity_parse_period(value, spec->period)) {
        return failure_set(failure,
                           "--%s takes a time with a unit (ns, us, ms, s) and no finer than 1 ns, "
                           "such as 1ms, or a rate such as 4800Hz, not '%s'.",
                           spec->name, value);
    }
    return check_duration(spec, value, spec->period->whole_ns, failure);
}

/* Whole names only. getopt_long takes abbreviations, which a new option would break in scripts. */
static const struct option_spec* find_spec(const struct option_spec* table, const char* word,
                                           size_t length) {
    for (const struct option_spec* spec = table; spec->name != NULL; spec++) {
        const bool is_short = length == 2 && word[0] == '-' && word[1] == spec->letter;
        const bool is_long = length == 2 + strlen(spec->name) && strncmp(word, "--", 2) == 0 &&
                             strncmp(word + 2, spec->name, length - 2) == 0;
        if (is_short || is_long) {
            return spec;
        }
    }
    return NULL;
}

static void print_options(const struct option_spec* table) {
    for (const struct option_spec* spec = table; spec->name != NULL; spec++) {
        const char short_form[] = {'-', spec->letter, ',', '\0'};
        char long_form[48];
        snprintf(long_form, sizeof long_form, "--%s %s", spec->name,
                 spec->flag != NULL ? "" : spec->value_name);
        printf("  %3s %-20s%s\n", spec->letter != '\0' ? short_form : "", long_form, spec->help);
    }
}

bool options_parse(const struct option_spec* table, const struct usage* usage, int argc,
                   char** argv, struct failure* failure) {
    bool help = false;
    const struct option_spec common[] = {{"help", 'h', NULL, "show this text", .flag = &help}, {0}};
    for (int i = 1; i < argc; i++) {
        const char* word = argv[i];
        const size_t length = strcspn(word, "=");
        const struct option_spec* spec = find_spec(table, word, length);
        spec = spec != NULL ? spec : find_spec(common, word, length);
        if (spec == NULL) {
            return failure_set(failure, "%s has no option '%s'. Try `takt-probe %s --help`.",
                               argv[0], word, argv[0]);
        }
        const char* value = word[length] == '=' ? word + length + 1 : NULL;
        if (spec->flag != NULL) {
            if (value != NULL) {
                return failure_set(failure, "--%s takes no value.", spec->name);
            }
            *spec->flag = true;
            continue;
        }
        if (value == NULL && i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0) {
            value = argv[++i];
        }
        if (value == NULL || *value == '\0') {
            return failure_set(failure, "--%s needs a value: %s.", spec->name, spec->value_name);
        }
        if (!store_value(spec, value, failure)) {
            return false;
        }
    }
    if (help) {
        puts(usage->above);
        print_options(table);
        print_options(common);
        if (usage->below != NULL) {
            puts(usage->below);
        }
        exit(STATUS_DONE);
    }
    return true;
}
