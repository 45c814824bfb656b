#include "guard/process.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

bool process_prepare(struct failure* failure) {
    /* Orphans come to us: under an init that does not reap, a stopped group would never empty. */
    prctl(PR_SET_CHILD_SUBREAPER, 1UL);

    /* Its own folder comes first, so that an earlier guard's undo step finds a takt-probe. */
    char own[PATH_MAX] = "";
    if (readlink("/proc/self/exe", own, sizeof own - 1) <= 0) {
        return failure_set(failure, "cannot find its own program: %s. Is /proc mounted?",
                           strerror(errno));
    }
    const char* inherited = getenv("PATH");
    char* path = NULL;
    if (asprintf(&path, "%s:%s:/usr/local/sbin:/usr/sbin:/sbin", dirname(own),
                 inherited != NULL && *inherited != '\0' ? inherited
                                                         : "/usr/local/bin:/usr/bin:/bin") < 0) {
        return failure_set(failure, "there is not enough memory for the PATH.");
    }
    const bool set = setenv("PATH", path, 1) == 0 && setenv("LC_ALL", "C", 1) == 0;
    free(path);
    return set || failure_set(failure, "cannot set the environment: %s.", strerror(errno));
}

/* Returns an errno. execvp would hand a file of unknown format to a shell, and would report a
 * missing program as forbidden if one folder of the PATH is closed to this user. */
static int execute(char** argv) {
    if (strchr(argv[0], '/') != NULL) {
        execv(argv[0], argv);
        return errno;
    }
    int error = ENOENT;
    for (const char* at = getenv("PATH"); at != NULL && *at != '\0'; at += strspn(at, ":")) {
        const size_t length = strcspn(at, ":");
        char path[PATH_MAX];
        if (length > 0 &&
            snprintf(path, sizeof path, "%.*s/%s", (int)length, at, argv[0]) < PATH_MAX &&
            access(path, F_OK) == 0) {
            execv(path, argv);
            error = errno;
        }
        at += length;
    }
    return error;
}

static void reset_signals(void) {
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static _Noreturn void become(struct words words, const int ends[PROCESS_PIPES], pid_t guard) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, (unsigned long)SIGTERM);
    char** argv = calloc(words.length + 1, sizeof *argv);
    if (argv == NULL || getppid() != guard) {
        _exit(PROCESS_CANNOT_RUN);
    }
    argv[0] = words.bytes;
    for (size_t at = strlen(words.bytes) + 1, count = 1; at < words.length;
         at += strlen(words.bytes + at) + 1) {
        argv[count++] = words.bytes + at;
    }
    for (int fd = 0; fd < PROCESS_PIPES; fd++) {
        dup2(ends[fd], fd);
    }
    reset_signals();
    const int error = execute(argv);
    dprintf(STDERR_FILENO, "cannot run %.200s: %s.\n", argv[0], strerror(error));
    _exit(error == ENOENT || error == ENOTDIR ? PROCESS_NOT_FOUND : PROCESS_CANNOT_RUN);
}

static bool make_pipes(struct process* ours, struct process* theirs) {
    for (int i = 0; i < PROCESS_PIPES; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            return false;
        }
        ours->pipes[i] = ends[i == PROCESS_INPUT];
        theirs->pipes[i] = ends[i != PROCESS_INPUT];
        fcntl(ours->pipes[i], F_SETFL, O_NONBLOCK);
    }
    return true;
}

bool process_start(struct process* process, struct words words, struct failure* failure) {
    *process = (struct process){.pipes = {-1, -1, -1}};
    struct process theirs = *process;
    const pid_t guard = getpid();
    const pid_t pid = make_pipes(process, &theirs) ? fork() : -1;
    if (pid == 0) {
        become(words, theirs.pipes, guard);
    }
    const int error = errno;
    process_close_pipes(&theirs);
    if (pid < 0) {
        process_close_pipes(process);
        return failure_set(failure, "cannot start %.200s: %s. Check `ulimit -n` and `ulimit -u`.",
                           words.bytes, strerror(error));
    }
    /* On both sides, so that the group exists whichever of us runs first. */
    setpgid(pid, pid);
    process->pid = pid;
    return true;
}

void process_close_pipe(struct process* process, enum process_pipe pipe) {
    if (process->pipes[pipe] >= 0) {
        close(process->pipes[pipe]);
        process->pipes[pipe] = -1;
    }
}

void process_close_pipes(struct process* process) {
    process_close_pipe(process, PROCESS_INPUT);
    process_close_pipe(process, PROCESS_OUTPUT);
    process_close_pipe(process, PROCESS_ERRORS);
}

pid_t process_reap(uint32_t* status) {
    int how = 0;
    const pid_t pid = waitpid(-1, &how, WNOHANG);
    *status = (uint32_t)(WIFSIGNALED(how) ? PROCESS_SIGNALLED + WTERMSIG(how) : WEXITSTATUS(how));
    return pid < 0 ? 0 : pid;
}
