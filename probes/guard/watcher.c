#include "guard/watcher.h"

#include "guard/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const int64_t look_interval_ns = 20 * NS_PER_MS;

/* Returns whether any group is left. An empty one is forgotten, as its number may be reused. */
static bool signal_groups(struct watcher* watcher, int number) {
    bool any = false;
    for (size_t place = 0; place < WATCHER_GROUPS; place++) {
        const pid_t group = watcher->groups[place];
        if (group != 0 && kill(-group, number) == 0) {
            any = true;
        } else {
            watcher_note(watcher, place, 0);
        }
    }
    return any;
}

static _Noreturn void watch(struct watcher* watcher, const int ends[2]) {
    /* Out of the guard's group and under another name, so that what kills the guard spares it. */
    setsid();
    prctl(PR_SET_NAME, "takt-watcher");
    close(ends[1]);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fd != ends[0]) {
            close(fd);
        }
    }
    char byte;
    while (read(ends[0], &byte, sizeof byte) < 0 && errno == EINTR) {
    }
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + CHILD_STOP_GRACE_NS;
    signal_groups(watcher, SIGTERM);
    while (signal_groups(watcher, 0) && nanos_now(CLOCK_MONOTONIC) < until_ns) {
        nanos_sleep_for(look_interval_ns);
    }
    signal_groups(watcher, SIGKILL);
    _exit(STATUS_DONE);
}

bool watcher_start(struct watcher* watcher, struct failure* failure) {
    watcher->groups = mmap(NULL, WATCHER_GROUPS * sizeof *watcher->groups, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    watcher->pid = watcher->groups != MAP_FAILED && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (watcher->pid < 0) {
        return failure_set(
            failure, "cannot start the guard's watcher: %s. Check `ulimit -n` and `ulimit -u`.",
            strerror(errno));
    }
    if (watcher->pid == 0) {
        watch(watcher, ends);
    }
    close(ends[0]);
    watcher->lifeline = ends[1];
    return true;
}

void watcher_note(struct watcher* watcher, size_t place, pid_t group) {
    watcher->groups[place] = group;
}

void watcher_end(struct watcher* watcher) {
    for (size_t place = 0; place < WATCHER_GROUPS; place++) {
        watcher_note(watcher, place, 0);
    }
    close(watcher->lifeline);
    waitpid(watcher->pid, NULL, 0);
}
