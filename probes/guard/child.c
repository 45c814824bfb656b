#include "guard/child.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { CHUNK_BYTES = 32 * 1024, MAX_INPUT_BYTES = 1024 * 1024 };

/* A process that is stuck in a driver outlasts SIGKILL. The undoing must not wait for it. */
static const int64_t kill_grace_ns = 2 * NS_PER_S;
/* Nothing announces that a process group has become empty. */
static const int64_t look_interval_ns = 20 * NS_PER_MS;

bool child_start(struct child* child, uint32_t id, struct words words, struct failure* failure) {
    if (!process_start(&child->process, words, failure)) {
        return false;
    }
    child->id = id;
    child->state = CHILD_RUNNING;
    return true;
}

static void close_input(struct child* child) {
    process_close_pipe(&child->process, PROCESS_INPUT);
    queue_clear(&child->input);
}

static void write_input(struct child* child) {
    if (!queue_write(&child->input, child->process.pipes[PROCESS_INPUT])) {
        close_input(child);
    }
}

void child_give_input(struct child* child, struct link* link, const void* bytes, size_t length) {
    if (child->process.pipes[PROCESS_INPUT] < 0) {
        return;
    }
    if (child->input.length + length <= MAX_INPUT_BYTES &&
        queue_add(&child->input, bytes, length)) {
        write_input(child);
        return;
    }
    struct failure failure;
    failure_set(&failure, "the program has left 1 MiB of its input unread, so that was closed.");
    link_tell_error(link, child->id, &failure);
    close_input(child);
}

static void signal_group(struct child* child, int number, enum child_state state,
                         int64_t grace_ns) {
    if (kill(-child->process.pid, number) != 0 && !child->process.exited) {
        kill(child->process.pid, number); /* It has moved to another group. */
    }
    child->state = state;
    child->deadline_ns = nanos_now(CLOCK_MONOTONIC) + grace_ns;
}

void child_stop(struct child* child) {
    /* One that ended by itself may have left processes in its group. */
    if (child->state != CHILD_FREE && !child->stopped) {
        child->stopped = true;
        signal_group(child, SIGTERM, CHILD_STOPPING, CHILD_STOP_GRACE_NS);
    }
}

bool child_alive(const struct child* child) {
    return child->state != CHILD_FREE && child->state != CHILD_ENDED;
}

void child_watch(const struct child* child, const struct link* link,
                 struct pollfd watches[PROCESS_PIPES], int64_t* until_ns) {
    const int* pipes = child->process.pipes;
    const bool reading = !link_congested(link);
    watches[PROCESS_INPUT] = (struct pollfd){
        .fd = child->input.length > 0 ? pipes[PROCESS_INPUT] : -1, .events = POLLOUT};
    for (int i = PROCESS_OUTPUT; i <= PROCESS_ERRORS; i++) {
        watches[i] = (struct pollfd){.fd = reading ? pipes[i] : -1, .events = POLLIN};
    }
    if (child->state == CHILD_STOPPING || child->state == CHILD_KILLED) {
        const int64_t look_ns = nanos_now(CLOCK_MONOTONIC) + look_interval_ns;
        *until_ns = look_ns < *until_ns ? look_ns : *until_ns;
    }
}

static void pass_on(struct child* child, struct link* link, enum process_pipe pipe) {
    char bytes[CHUNK_BYTES];
    const bool ended = child->state == CHILD_ENDED;
    const size_t wanted =
        ended && child->unread[pipe] < sizeof bytes ? child->unread[pipe] : sizeof bytes;
    const ssize_t length = read(child->process.pipes[pipe], bytes, wanted);
    if (length > 0) {
        link_tell(link, pipe == PROCESS_OUTPUT ? TAKT_TELL_OUTPUT : TAKT_TELL_ERRORS, child->id,
                  bytes, (size_t)length);
        child->unread[pipe] -= ended ? (size_t)length : 0;
    }
    if (length == 0 || (length < 0 && errno != EAGAIN) || (ended && child->unread[pipe] == 0)) {
        process_close_pipe(&child->process, pipe);
    }
}

/* A daemon that it left may hold the pipes for ever, so only what is in them now counts. */
static void end(struct child* child) {
    child->state = CHILD_ENDED;
    close_input(child);
    for (enum process_pipe pipe = PROCESS_OUTPUT; pipe <= PROCESS_ERRORS; pipe++) {
        int waiting = 0;
        if (ioctl(child->process.pipes[pipe], FIONREAD, &waiting) != 0 || waiting == 0) {
            process_close_pipe(&child->process, pipe);
        }
        child->unread[pipe] = (size_t)waiting;
    }
}

/* A stopped child has ended only once its whole group has: a load's workers are load too. */
static void follow(struct child* child, struct link* link) {
    struct process* process = &child->process;
    const bool ended_by_itself = child->state == CHILD_RUNNING && !child->reported;
    if (process->exited && (ended_by_itself || kill(-process->pid, 0) != 0)) {
        end(child);
    } else if (child->state == CHILD_RUNNING || nanos_now(CLOCK_MONOTONIC) < child->deadline_ns) {
        return;
    } else if (child->state == CHILD_STOPPING) {
        signal_group(child, SIGKILL, CHILD_KILLED, kill_grace_ns);
    } else {
        struct failure failure;
        failure_set(&failure, "process group %d has outlasted SIGKILL. See `dmesg`.", process->pid);
        link_tell_error(link, child->reported ? 0 : child->id, &failure);
        process->status = process->exited ? process->status : PROCESS_SIGNALLED + SIGKILL;
        end(child);
    }
}

static void finish(struct child* child, struct link* link) {
    if (!child->reported) {
        link_tell_done(link, child->id, child->process.status);
    }
    if (child->stopped || kill(-child->process.pid, 0) != 0) {
        *child = (struct child){0};
    } else {
        child->reported = true;
        child->state = CHILD_RUNNING;
    }
}

void child_serve(struct child* child, struct link* link,
                 const struct pollfd watches[PROCESS_PIPES]) {
    if (watches[PROCESS_INPUT].revents != 0) {
        write_input(child);
    }
    for (enum process_pipe pipe = PROCESS_OUTPUT; pipe <= PROCESS_ERRORS; pipe++) {
        if (watches[pipe].revents != 0 && !link_congested(link)) {
            pass_on(child, link, pipe);
        }
    }
    if (child_alive(child)) {
        follow(child, link);
    }
    if (child->state == CHILD_ENDED && child->process.pipes[PROCESS_OUTPUT] < 0 &&
        child->process.pipes[PROCESS_ERRORS] < 0) {
        finish(child, link);
    }
}
