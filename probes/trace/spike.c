#include "trace/spike.h"

#include "base/nanos.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { NO_CPU = -1 };

static struct spike_config settings;
static int marker_fd = -1;
static int switch_fd = -1;
static int64_t marked;
static int64_t worst_ns;
static atomic_int unannounced_cpu = NO_CPU;

bool spike_open(const struct spike_config* config, struct failure* failure) {
    if (config->folder == NULL) {
        return true;
    }
    settings = *config;
    const int folder = open(config->folder, O_DIRECTORY | O_PATH | O_CLOEXEC);
    if (folder >= 0) {
        marker_fd = openat(folder, "trace_marker", O_WRONLY | O_CLOEXEC);
        switch_fd = openat(folder, "tracing_on", O_WRONLY | O_CLOEXEC);
        const int error = errno;
        close(folder);
        errno = error;
    }
    return (marker_fd >= 0 && switch_fd >= 0) ||
           failure_set(failure, "cannot trace in %s: %s. It needs root, and tracefs mounted.",
                       config->folder, strerror(errno));
}

void spike_check(int64_t sequence, int64_t due_ns, int64_t done_ns) {
    const int64_t late_ns = done_ns - due_ns;
    if (marker_fd < 0 || late_ns <= settings.threshold_ns || sequence < settings.skip ||
        (marked >= settings.count && late_ns <= worst_ns)) {
        return;
    }
    const int cpu = sched_getcpu();
    char text[160];
    const int length = snprintf(text, sizeof text,
                                "takt-spike sequence=%" PRId64 " cpu=%d late_ns=%" PRId64
                                " due_ago_ns=%" PRId64 "\n",
                                sequence, cpu, late_ns, nanos_now(CLOCK_TAI) - due_ns);
    /* The kernel refuses a mark while the trace is stopped. */
    if (write(marker_fd, text, (size_t)length) > 0 && write(switch_fd, "0", 1) == 1) {
        marked++;
        worst_ns = late_ns > worst_ns ? late_ns : worst_ns;
        atomic_store(&unannounced_cpu, cpu);
    }
}

void spike_announce(void) {
    const int cpu = atomic_exchange(&unannounced_cpu, NO_CPU);
    if (cpu != NO_CPU) {
        fprintf(stderr, "spike on cpu %d\n", cpu);
    }
}
