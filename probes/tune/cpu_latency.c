#include "tune/cpu_latency.h"

#include "base/facts.h"
#include "base/nanos.h"
#include "base/options.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char device[] = "/dev/cpu_dma_latency";

static bool exchange(int fd, int64_t hold_ns, struct failure* failure) {
    const int32_t wanted_us = (int32_t)(hold_ns / NS_PER_US);
    int32_t in_force_us = 0;
    if ((hold_ns != OPTION_UNSET && write(fd, &wanted_us, sizeof wanted_us) < 0) ||
        read(fd, &in_force_us, sizeof in_force_us) != (ssize_t)sizeof in_force_us) {
        return failure_set(failure, "cannot use %s: %s.", device, strerror(errno));
    }
    /* Less is fine: the lowest of all requests is the one in force. */
    if (hold_ns != OPTION_UNSET && in_force_us > wanted_us) {
        return failure_set(failure,
                           "asked for a CPU latency of %" PRId32 " us, but it reads %" PRId32 ".",
                           wanted_us, in_force_us);
    }
    struct facts facts = {0};
    facts_add(&facts, "cpu_latency_us", "%" PRId32, in_force_us);
    return facts_print(&facts, failure);
}

static bool run(int64_t hold_ns, struct failure* failure) {
    const bool holding = hold_ns != OPTION_UNSET;
    const int fd = open(device, (holding ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    if (fd < 0) {
        return failure_set(failure, "cannot open %s: %s. %s", device, strerror(errno),
                           errno == ENOENT ? "The kernel needs CONFIG_CPU_IDLE."
                                           : "It needs root.");
    }
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    sigprocmask(SIG_BLOCK, &stops, NULL);
    const bool done = exchange(fd, hold_ns, failure);
    if (done && holding) {
        int number = 0;
        sigwait(&stops, &number);
    }
    close(fd);
    return done;
}

static const struct usage usage = {
    .above = "Usage: takt-probe cpu-latency [--hold TIME]\n\n"
             "Prints the limit on how long a CPU may take to leave an idle state.\n"};

enum exit_status cpu_latency_command(int argc, char** argv) {
    int64_t hold_ns = OPTION_UNSET;
    const struct option_spec table[] = {{"hold", 0, "TIME",
                                         "ask for this limit, such as 0us, until a signal comes",
                                         .duration_ns = &hold_ns, .max = 2000 * NS_PER_S},
                                        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (hold_ns != OPTION_UNSET && hold_ns % NS_PER_US != 0) {
        failure_set(&failure, "--hold takes whole microseconds, as the kernel does.");
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    return run(hold_ns, &failure) ? STATUS_DONE : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}
