/* Linked into a copy of the probe. At the exit it prints when, on CLOCK_TAI, memory was allocated,
 * and when a thread that read the clock had taken a page fault since it last did. */

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { MOST_EVENTS = 4096 };

static struct {
    const char* what;
    int64_t tai_ns;
} events[MOST_EVENTS];
static atomic_int event_count;

/* The linker's --wrap fixes these names. */
void* real_malloc(size_t size) __asm__("__real_malloc");
void* real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void* real_realloc(void* old, size_t size) __asm__("__real_realloc");
int64_t real_now(clockid_t clock) __asm__("__real_nanos_now");
void* watched_malloc(size_t size) __asm__("__wrap_malloc");
void* watched_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void* watched_realloc(void* old, size_t size) __asm__("__wrap_realloc");
int64_t watched_now(clockid_t clock) __asm__("__wrap_nanos_now");

static void note(const char* what) {
    const int place = atomic_fetch_add(&event_count, 1);
    if (place < MOST_EVENTS) {
        events[place].what = what;
        events[place].tai_ns = real_now(CLOCK_TAI);
    }
}

void* watched_malloc(size_t size) {
    note("allocation");
    return real_malloc(size);
}

void* watched_calloc(size_t count, size_t size) {
    note("allocation");
    return real_calloc(count, size);
}

void* watched_realloc(void* old, size_t size) {
    note("allocation");
    return real_realloc(old, size);
}

int64_t watched_now(clockid_t clock) {
    static _Thread_local long known = -1;
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    const long faults = usage.ru_minflt + usage.ru_majflt;
    /* A thread's first reading has nothing to be compared with. */
    if (known >= 0 && faults != known) {
        note("fault");
    }
    known = faults;
    return real_now(clock);
}

__attribute__((constructor)) static void begin(void) {
    watched_now(CLOCK_TAI);
}

__attribute__((destructor)) static void report(void) {
    for (int place = 0; place < event_count && place < MOST_EVENTS; place++) {
        fprintf(stderr, "\nwatched %s %" PRId64 "\n", events[place].what, events[place].tai_ns);
    }
}
