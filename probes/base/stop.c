#include "base/stop.h"

#include "base/clock_step.h"
#include "base/failure.h"
#include "base/nanos.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

enum { GRACE_S = 5 };

/* A request from another thread, or a signal just before the sleep, does not interrupt it. */
static const int64_t slice_ns = 100 * NS_PER_MS;
/* Only a cycle that is late anyway takes the time to look for a step. */
static const int64_t suspicious_ns = NS_PER_MS;

static atomic_int requested;
static atomic_int socket_to_shut = -1;
static atomic_flag signalled = ATOMIC_FLAG_INIT;

static void on_stop_signal(int number) {
    (void)number;
    stop_request();
    if (!atomic_flag_test_and_set(&signalled)) {
        alarm(GRACE_S);
    }
}

static void on_grace_over(int number) {
    (void)number;
    static const char message[] =
        "takt-probe: stopped while nothing was reading the output. The recording is partial.\n";
    const ssize_t ignored = write(STDERR_FILENO, message, sizeof message - 1);
    (void)ignored;
    _exit(STATUS_SYSTEM_FAILED);
}

static void handle(int number, void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

void stop_on_signals(void) {
    handle(SIGALRM, on_grace_over);
    handle(SIGINT, on_stop_signal);
    handle(SIGTERM, on_stop_signal);
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void stop_shuts_socket(int fd) {
    atomic_store(&socket_to_shut, fd);
}

void stop_request(void) {
    atomic_store(&requested, 1);
    const int fd = atomic_load(&socket_to_shut);
    if (fd >= 0) {
        /* It works on an unconnected socket too, though it then reports ENOTCONN. */
        const int interrupted_errno = errno;
        shutdown(fd, SHUT_RD);
        errno = interrupted_errno;
    }
}

bool stop_requested(void) {
    return atomic_load(&requested);
}

void stop_if_clock_stepped(void) {
    if (!stop_requested() && clock_step_ns() != 0) {
        stop_request();
        /* Only a signal ends a sleep to a time that has moved away. */
        kill(getpid(), SIGTERM);
    }
}

bool stop_allows_cycle(int64_t late_ns) {
    if (late_ns > suspicious_ns) {
        stop_if_clock_stepped();
    }
    return !stop_requested();
}

bool stop_or_sleep_until(int64_t tai_ns, int64_t* woke_tai_ns) {
    while (!stop_requested()) {
        const int64_t now_ns = nanos_now(CLOCK_TAI);
        if (now_ns >= tai_ns) {
            *woke_tai_ns = now_ns;
            return stop_allows_cycle(now_ns - tai_ns);
        }
        /* The last sleep is at least a slice long, so that no slice ends close to the target. */
        nanos_sleep_until(CLOCK_TAI, tai_ns - now_ns > 2 * slice_ns ? now_ns + slice_ns : tai_ns);
    }
    return false;
}
