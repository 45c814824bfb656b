#include "guard/step.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Words and lines become one line. The text must have room for one more byte. */
static void flatten(char* text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ') {
            text[i] = ' ';
        }
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
}

bool step_start(struct step* step, struct words words, struct failure* failure) {
    step->said_length = 0;
    const bool started = process_start(&step->process, words, failure);
    process_close_pipe(&step->process, PROCESS_INPUT);
    return started;
}

void step_watch(const struct step* step, struct pollfd watches[PROCESS_PIPES]) {
    for (int i = 0; i < PROCESS_PIPES; i++) {
        watches[i] = (struct pollfd){.fd = step->process.pipes[i], .events = POLLIN};
    }
}

void step_serve(struct step* step) {
    for (enum process_pipe pipe = PROCESS_OUTPUT; pipe <= PROCESS_ERRORS; pipe++) {
        char bytes[4096];
        const int fd = step->process.pipes[pipe];
        const ssize_t length = fd < 0 ? -1 : read(fd, bytes, sizeof bytes);
        if (length == 0) {
            process_close_pipe(&step->process, pipe);
        } else if (length > 0 && pipe == PROCESS_ERRORS) {
            const size_t room = sizeof step->said - 1 - step->said_length;
            const size_t kept = (size_t)length < room ? (size_t)length : room;
            memcpy(step->said + step->said_length, bytes, kept);
            step->said_length += kept;
        }
    }
}

bool step_finish(struct step* step, struct words words, struct failure* failure) {
    const struct process process = step->process;
    if (!process.exited) {
        kill(-process.pid, SIGKILL);
    }
    process_close_pipes(&step->process);
    if (process.exited && process.status == 0) {
        return true;
    }
    /* Of a shell's command line, only the script means anything to a reader. */
    static const char shell[] = "sh\0-c";
    if (words.length > sizeof shell && memcmp(words.bytes, shell, sizeof shell) == 0) {
        words.bytes += sizeof shell;
        words.length -= sizeof shell;
    }
    char command[240];
    const size_t length = words.length < sizeof command ? words.length : sizeof command - 1;
    memcpy(command, words.bytes, length);
    flatten(command, length);
    flatten(step->said, step->said_length);
    char outcome[40] = "took too long, and was killed";
    if (process.exited) {
        snprintf(outcome, sizeof outcome, "failed with status %u", process.status);
    }
    return failure_set(failure, "`%s` %s%s%s", command, outcome, *step->said != '\0' ? ": " : "",
                       step->said);
}
