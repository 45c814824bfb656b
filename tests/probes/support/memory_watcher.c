/* Linked into a copy of the probe. At the exit it prints when, on CLOCK_TAI, memory was allocated,
 * when a thread that read the clock or a socket had taken a page fault since it last did, and when
 * the first and the last frame were received. */

#include "wire/frame.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>

enum { MOST_EVENTS = 4096 };

static struct {
    const char* what;
    int64_t tai_ns;
} events[MOST_EVENTS];
static atomic_int event_count;
static _Atomic int64_t first_frame_ns;
static _Atomic int64_t last_frame_ns;

/* The linker's --wrap fixes these names. */
void* real_malloc(size_t size) __asm__("__real_malloc");
void* real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void* real_realloc(void* old, size_t size) __asm__("__real_realloc");
int64_t real_now(clockid_t clock) __asm__("__real_nanos_now");
ssize_t real_recvmsg(int fd, struct msghdr* message, int flags) __asm__("__real_recvmsg");
void* watched_malloc(size_t size) __asm__("__wrap_malloc");
void* watched_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void* watched_realloc(void* old, size_t size) __asm__("__wrap_realloc");
int64_t watched_now(clockid_t clock) __asm__("__wrap_nanos_now");
ssize_t watched_recvmsg(int fd, struct msghdr* message, int flags) __asm__("__wrap_recvmsg");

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

/* The loop of receive reads no clock. */
ssize_t watched_recvmsg(int fd, struct msghdr* message, int flags) {
    const ssize_t length = real_recvmsg(fd, message, flags);
    if (length >= TAKT_FRAME_HEADER_BYTES) {
        last_frame_ns = watched_now(CLOCK_TAI);
        if (first_frame_ns == 0) {
            first_frame_ns = last_frame_ns;
        }
    }
    return length;
}

__attribute__((constructor)) static void begin(void) {
    watched_now(CLOCK_TAI);
}

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "\nframes_between %" PRId64 " %" PRId64 "\n", first_frame_ns, last_frame_ns);
    for (int place = 0; place < event_count && place < MOST_EVENTS; place++) {
        fprintf(stderr, "\nwatched %s %" PRId64 "\n", events[place].what, events[place].tai_ns);
    }
}
