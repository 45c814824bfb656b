/* The scheduling of the thread that keeps time. */
#ifndef TAKT_BASE_REALTIME_H
#define TAKT_BASE_REALTIME_H

#include "base/facts.h"
#include "base/failure.h"

#include <pthread.h>
#include <stdint.h>

/* With OPTION_UNSET, the thread keeps what it inherited. */
struct realtime_config {
    int64_t fifo_priority;
    int64_t cpu;
    bool lock_memory;
    const pthread_t* partner; /* a second thread to be scheduled like the caller, or NULL */
};

/* Changes only the calling thread and its partner, so start ordinary threads first. Fails unless
 * each setting reads back as asked. Adds scheduler, scheduler_priority, cpus, locked_memory_kb and
 * timer_slack_ns, as read. */
bool realtime_apply(const struct realtime_config* config, struct facts* facts,
                    struct failure* failure);

#endif
