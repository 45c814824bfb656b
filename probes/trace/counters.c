#include "trace/counters.h"

#include "base/nanos.h"
#include "base/options.h"
#include "base/stop.h"
#include "trace/qdisc_drops.h"

#include <errno.h>
#include <inttypes.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 12, UNKNOWN = -1 };

/* The numbers on the line that starts with the label and then the mark. False if there is none. */
static bool numbers_after(const char* path, const char* label, char mark,
                          int64_t numbers[MOST_NUMBERS]) {
    FILE* file = fopen(path, "re");
    char* line = NULL;
    size_t room = 0;
    bool found = false;
    while (file != NULL && !found && getline(&line, &room, file) > 0) {
        char* at = line + strspn(line, " ");
        found = strncmp(at, label, strlen(label)) == 0 && at[strlen(label)] == mark;
        at += found ? strlen(label) + 1 : 0;
        for (size_t i = 0; found && i < MOST_NUMBERS; i++) {
            numbers[i] = strtoll(at, &at, 10);
        }
    }
    free(line);
    if (file != NULL) {
        fclose(file);
    }
    return found;
}

static int64_t total_of(const char* label) {
    int64_t numbers[MOST_NUMBERS];
    return numbers_after("/proc/stat", label, ' ', numbers) ? numbers[0] : UNKNOWN;
}

static void print_interface(const char* interface) {
    enum { RX_FRAMES = 1, RX_DROPS = 3, RX_OVERRUNS = 4, TX_FRAMES = 9, TX_DROPS = 11 };
    /* /proc knows only the main name, and not the alternative ones that udev adds. */
    const unsigned index = if_nametoindex(interface);
    char name[IF_NAMESIZE];
    int64_t net[MOST_NUMBERS];
    int64_t frames = UNKNOWN;
    int64_t drops = UNKNOWN;
    if (if_indextoname(index, name) != NULL && numbers_after("/proc/net/dev", name, ':', net)) {
        /* On loopback each frame is both sent and received. */
        frames = net[RX_FRAMES] + (strcmp(name, "lo") == 0 ? 0 : net[TX_FRAMES]);
        drops = net[RX_DROPS] + net[RX_OVERRUNS] + net[TX_DROPS];
    }
    printf(" frames=%" PRId64 " nic_drops=%" PRId64 " qdisc_drops=%" PRId64, frames, drops,
           qdisc_drops((int)index));
}

static bool print_totals(const char* interface, struct failure* failure) {
    printf("time=%" PRId64, nanos_now(CLOCK_TAI));
    if (interface != NULL) {
        print_interface(interface);
    }
    printf(" irqs=%" PRId64 " softirqs=%" PRId64 "\n", total_of("intr"), total_of("softirq"));
    return fflush(stdout) == 0 ||
           failure_set(failure, "cannot write to standard output: %s.", strerror(errno));
}

static const struct usage usage = {
    .above = "Usage: takt-probe counters [OPTION...]\n\n"
             "Prints the device's totals of interrupts, frames and drops until it is stopped.\n"
             "A total that cannot be read is -1.\n"};

enum exit_status counters_command(int argc, char** argv) {
    const char* interface = NULL;
    int64_t every_ns = NS_PER_S;
    const struct option_spec table[] = {
        {"interface", 'i', "NAME", "count its frames and drops too", .text = &interface},
        {"every", 0, "TIME", "time between lines (default 1s)", .duration_ns = &every_ns,
         .min = 10 * NS_PER_MS, .max = 3600 * NS_PER_S},
        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    /* Only a warning: a plan may name an interface that its test does not use. */
    if (interface != NULL && if_nametoindex(interface) == 0) {
        fprintf(stderr, "warning: there is no interface %s. `ip link` lists them.\n", interface);
    }
    stop_on_signals();
    int64_t now_ns = nanos_now(CLOCK_TAI);
    do {
        if (!print_totals(interface, &failure)) {
            return failure_exit(&failure, STATUS_SYSTEM_FAILED);
        }
    } while (stop_or_sleep_until(now_ns + every_ns, &now_ns));
    return STATUS_DONE;
}
