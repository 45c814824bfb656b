#include "base/clock_step.h"

#include "base/nanos.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TRIES = 4, LEAST_STEP_NS = 10000 };

struct boot_time {
    int64_t tai_ns;
    int64_t doubt_ns;
};

static struct boot_time watched;
static atomic_int watching;
static _Atomic int64_t step_ns;

static struct boot_time read_boot_time(void) {
    struct boot_time best = {.doubt_ns = INT64_MAX};
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const int64_t before_ns = nanos_now(CLOCK_BOOTTIME);
        const int64_t tai_ns = nanos_now(CLOCK_TAI);
        const int64_t doubt_ns = nanos_now(CLOCK_BOOTTIME) - before_ns;
        if (doubt_ns < best.doubt_ns) {
            best = (struct boot_time){tai_ns - before_ns - doubt_ns / 2, doubt_ns};
        }
    }
    return best;
}

int64_t clock_step_boot_time_ns(void) {
    return read_boot_time().tai_ns;
}

void clock_step_watch(void) {
    watched = read_boot_time();
    atomic_store(&watching, 1);
}

int64_t clock_step_ns(void) {
    if (atomic_load(&watching) && atomic_load(&step_ns) == 0) {
        const struct boot_time now = read_boot_time();
        const int64_t moved_ns = now.tai_ns - watched.tai_ns;
        if (llabs(moved_ns) > LEAST_STEP_NS + now.doubt_ns + watched.doubt_ns) {
            atomic_store(&step_ns, moved_ns);
        }
    }
    return atomic_load(&step_ns);
}
