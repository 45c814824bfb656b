#include "base/clock_step.h"

#include "base/nanos.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TRIES = 4, LEAST_STEP_NS = 10000 };

static struct nanos_lead watched;
static atomic_int watching;
static _Atomic int64_t step_ns;

static struct nanos_lead read_boot_time(void) {
    struct nanos_lead lead;
    nanos_read_lead(CLOCK_TAI, CLOCK_BOOTTIME, TRIES, &lead);
    return lead;
}

int64_t clock_step_boot_time_ns(void) {
    return read_boot_time().ns;
}

void clock_step_watch(void) {
    watched = read_boot_time();
    atomic_store(&watching, 1);
}

int64_t clock_step_ns(void) {
    if (atomic_load(&watching) && atomic_load(&step_ns) == 0) {
        const struct nanos_lead now = read_boot_time();
        const int64_t moved_ns = now.ns - watched.ns;
        if (llabs(moved_ns) > LEAST_STEP_NS + now.doubt_ns + watched.doubt_ns) {
            atomic_store(&step_ns, moved_ns);
        }
    }
    return atomic_load(&step_ns);
}
