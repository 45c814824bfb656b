#include "trace/spike.h"

#include "base/nanos.h"
#include "trace/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct mark {
    int64_t sequence;
    int64_t due_ns;
    int64_t sent_ns;
    int64_t done_ns;
    int cpu;
    pid_t thread;
};

static struct spike_config settings;
static int marker_fd = -1;
static int switch_fd = -1;
static int64_t marked;
static int64_t late_cycles;
static int64_t worst_ns;
static struct pages* pages;
/* The marking thread leaves it alone while `unannounced` is set. */
static struct mark latest;
static atomic_bool unannounced;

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
    if (marker_fd < 0 || switch_fd < 0) {
        return failure_set(failure, "cannot trace in %s: %s. It needs root, and tracefs mounted.",
                           config->folder, strerror(errno));
    }
    pages = config->record ? pages_open(config->folder, failure) : NULL;
    return pages != NULL || !config->record;
}

void spike_check(int64_t sequence, int64_t due_ns, int64_t sent_ns, int64_t done_ns) {
    const int64_t late_ns = done_ns - due_ns;
    if (marker_fd < 0 || late_ns <= settings.threshold_ns || sequence < settings.skip) {
        return;
    }
    late_cycles++;
    if ((marked >= settings.count && late_ns <= worst_ns) || atomic_load(&unannounced)) {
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
        latest = (struct mark){sequence, due_ns, sent_ns, done_ns, cpu, gettid()};
        atomic_store(&unannounced, true);
    }
}

void spike_describe_end(struct facts* end) {
    if (marker_fd >= 0) {
        facts_add(end, "late_cycles", "%" PRId64, late_cycles);
    }
}

static void record(const struct mark* mark, struct output* output) {
    const int64_t lead_ns = nanos_lead_over_monotonic(CLOCK_TAI);
    const int64_t from_ns = mark->due_ns - (mark->done_ns - mark->due_ns) / 4;
    pages_drain(pages);
    const ssize_t ignored = write(switch_fd, "1", 1);
    (void)ignored;
    pages_write(pages, from_ns - lead_ns, mark->done_ns - lead_ns, output);
    struct facts facts = {0};
    facts_add(&facts, "frame", "%" PRId64, mark->sequence + 1);
    facts_add(&facts, "due", "%" PRId64, mark->due_ns);
    if (mark->sent_ns != TAKT_SAMPLE_MISSING) {
        facts_add(&facts, "sent", "%" PRId64, mark->sent_ns);
    }
    facts_add(&facts, "done", "%" PRId64, mark->done_ns);
    facts_add(&facts, "lead", "%" PRId64, lead_ns);
    facts_add(&facts, "thread", "%d", mark->thread);
    output_text(output, TAKT_RECORD_SPIKE, &facts);
    output_flush(output);
}

void spike_announce(struct output* output) {
    if (!atomic_load(&unannounced)) {
        return;
    }
    const struct mark mark = latest;
    atomic_store(&unannounced, false);
    if (pages != NULL && output != NULL) {
        record(&mark, output);
    } else {
        fprintf(stderr, "spike on cpu %d\n", mark.cpu);
    }
}
