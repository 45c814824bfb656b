#include "guard/events.h"

#include "base/nanos.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    AT_SIGNALS = LINK_WATCHES,
    AT_STEP,
    AT_CHILDREN = AT_STEP + PROCESS_PIPES,
    MAX_WATCHES = AT_CHILDREN + EVENTS_MAX_CHILDREN * PROCESS_PIPES,
    LONGEST_WAIT_MS = 60000
};

bool events_open(struct events* events, struct failure* failure) {
    /* Otherwise a pipe could get the number 2, and be lost when a child's streams are set up. */
    if (fcntl(STDERR_FILENO, F_GETFD) < 0) {
        const int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere < 0 || dup2(nowhere, STDERR_FILENO) < 0) {
            return failure_set(failure, "standard error is closed, and there is no /dev/null.");
        }
    }
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If it were inherited as ignored, the kernel would discard children's statuses. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    sigaddset(&wanted, SIGINT);
    sigaddset(&wanted, SIGTERM);
    sigprocmask(SIG_BLOCK, &wanted, NULL);
    if (!process_prepare(failure) || !watcher_start(&events->watcher, failure) ||
        !link_open(&events->link, failure)) {
        return false;
    }
    events->signal_fd = signalfd(-1, &wanted, SFD_NONBLOCK | SFD_CLOEXEC);
    if (events->signal_fd < 0) {
        failure_set(failure, "cannot watch for signals: %s. The kernel needs CONFIG_SIGNALFD.",
                    strerror(errno));
        link_close(&events->link);
        return false;
    }
    return true;
}

void events_close(struct events* events) {
    watcher_end(&events->watcher);
    close(events->signal_fd);
    link_close(&events->link);
}

static void note_exit(struct process* process, pid_t pid, uint32_t status) {
    if (process->pid == pid && !process->exited) {
        process->exited = true;
        process->status = status;
    }
}

static void serve_signals(struct events* events) {
    struct signalfd_siginfo info;
    while (read(events->signal_fd, &info, sizeof info) > 0) {
        events->signalled = events->signalled || info.ssi_signo != SIGCHLD;
    }
    uint32_t status = 0;
    for (pid_t pid = process_reap(&status); pid != 0; pid = process_reap(&status)) {
        if (events->step != NULL) {
            note_exit(&events->step->process, pid, status);
        }
        for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
            note_exit(&events->children[i].process, pid, status);
        }
    }
}

static int timeout_ms(int64_t until_ns) {
    const int64_t left_ms = (until_ns - nanos_now(CLOCK_MONOTONIC)) / NS_PER_MS + 1;
    return left_ms < 0 ? 0 : (int)(left_ms < LONGEST_WAIT_MS ? left_ms : LONGEST_WAIT_MS);
}

void events_wait(struct events* events, int64_t until_ns, bool reading) {
    struct pollfd watches[MAX_WATCHES];
    link_watch(&events->link, reading, watches);
    watches[AT_SIGNALS] = (struct pollfd){.fd = events->signal_fd, .events = POLLIN};
    for (size_t i = AT_STEP; i < AT_CHILDREN; i++) {
        watches[i] = (struct pollfd){.fd = -1};
    }
    if (events->step != NULL) {
        step_watch(events->step, watches + AT_STEP);
    }
    struct child* watched[EVENTS_MAX_CHILDREN];
    size_t count = 0;
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        /* A different one comes first each time, or on a slow link the first would fill it. */
        struct child* child = &events->children[(events->first_child + i) % EVENTS_MAX_CHILDREN];
        if (child->state != CHILD_FREE) {
            child_watch(child, &events->link, watches + AT_CHILDREN + count * PROCESS_PIPES,
                        &until_ns);
            watched[count++] = child;
        }
    }
    if (count > 0 && !link_congested(&events->link)) {
        events->first_child = (size_t)(watched[0] - events->children) + 1;
    }
    poll(watches, AT_CHILDREN + count * PROCESS_PIPES, timeout_ms(until_ns));

    serve_signals(events);
    link_serve(&events->link, watches);
    if (events->step != NULL) {
        step_serve(events->step);
    }
    for (size_t i = 0; i < count; i++) {
        child_serve(watched[i], &events->link, watches + AT_CHILDREN + i * PROCESS_PIPES);
        events_note_child(events, watched[i]);
    }
}

struct child* events_find_child(struct events* events, uint32_t id) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        if (events->children[i].state != CHILD_FREE && !events->children[i].reported &&
            events->children[i].id == id) {
            return &events->children[i];
        }
    }
    return NULL;
}

void events_stop_child(struct events* events, uint32_t id) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        if (events->children[i].id == id) {
            child_stop(&events->children[i]);
        }
    }
}

void events_note_child(struct events* events, const struct child* child) {
    watcher_note(&events->watcher, (size_t)(child - events->children), child->process.pid);
}

struct child* events_free_child(struct events* events) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        if (events->children[i].state == CHILD_FREE) {
            return &events->children[i];
        }
    }
    return NULL;
}

bool events_any_child_alive(const struct events* events) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        if (child_alive(&events->children[i])) {
            return true;
        }
    }
    return false;
}

bool events_any_child(const struct events* events) {
    for (size_t i = 0; i < EVENTS_MAX_CHILDREN; i++) {
        if (events->children[i].state != CHILD_FREE) {
            return true;
        }
    }
    return false;
}
