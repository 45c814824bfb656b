#include "base/start.h"

#include "base/nanos.h"
#include "base/stop.h"
#include "base/thread.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const int64_t look_interval_ns = 2 * NS_PER_MS;

static atomic_int started;

static void* watch(void* unused) {
    (void)unused;
    for (;;) {
        /* The input may have been left non-blocking by whoever shares it. */
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        poll(&input, 1, -1);
        char bytes[64];
        const ssize_t length = read(STDIN_FILENO, bytes, sizeof bytes);
        if (length > 0) {
            atomic_store(&started, 1);
        } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
            stop_request();
            return NULL;
        }
    }
}

bool start_watch_input(struct failure* failure) {
    pthread_t thread;
    const int error = thread_start_ordinary(&thread, watch, NULL);
    if (error != 0) {
        return failure_set(failure, "cannot start the thread that reads the input: %s.",
                           strerror(error));
    }
    pthread_detach(thread);
    return true;
}

void start_await(void) {
    while (!atomic_load(&started) && !stop_requested()) {
        nanos_sleep_for(look_interval_ns);
    }
}
