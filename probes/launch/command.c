#include "launch/command.h"

#include "base/options.h"
#include "base/realtime.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MOST_GROUPS = 256 };

/* From the files, as a static program cannot use the system's other sources of users. */
static bool take_groups_of(const char* user, gid_t own) {
    gid_t groups[MOST_GROUPS] = {own};
    size_t count = 1;
    FILE* file = fopen("/etc/group", "re");
    for (const struct group* group; file != NULL && (group = fgetgrent(file)) != NULL;) {
        for (char** member = group->gr_mem; *member != NULL && count < MOST_GROUPS; member++) {
            if (strcmp(*member, user) == 0) {
                groups[count++] = group->gr_gid;
            }
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return setgroups(count, groups) == 0 && setgid(own) == 0;
}

static void take_home_of(uid_t id) {
    FILE* file = fopen("/etc/passwd", "re");
    for (const struct passwd* user; file != NULL && (user = fgetpwent(file)) != NULL;) {
        if (user->pw_uid == id) {
            setenv("HOME", user->pw_dir, 1);
        }
    }
    if (file != NULL) {
        fclose(file);
    }
}

static bool leave_root(struct failure* failure) {
    const char* user = getenv("SUDO_USER");
    const char* uid = getenv("SUDO_UID");
    const char* gid = getenv("SUDO_GID");
    if (geteuid() != 0 || user == NULL || uid == NULL || gid == NULL) {
        return true;
    }
    const uid_t id = (uid_t)strtoul(uid, NULL, 10);
    const bool done = take_groups_of(user, (gid_t)strtoul(gid, NULL, 10)) && setuid(id) == 0;
    if (!done) {
        return failure_set(failure, "cannot become the user %s: %s.", user, strerror(errno));
    }
    setenv("USER", user, 1);
    unsetenv("LOGNAME");
    take_home_of(id);
    return true;
}

enum exit_status launch_command(int argc, char** argv) {
    struct realtime_config config = {.fifo_priority = OPTION_UNSET, .cpu = OPTION_UNSET};
    bool as_user = false;
    const struct option_spec options[] = {
        {"fifo", 0, "PRIORITY", "as SCHED_FIFO", .integer = &config.fifo_priority, .min = 1,
         .max = 99},
        {"cpu", 0, "N", "on this CPU", .integer = &config.cpu, .max = CPU_SETSIZE - 1},
        {"leave-root", 0, NULL, "as the user who ran sudo, if one did", .flag = &as_user},
        {0}};
    const struct usage usage = {"Usage: takt-probe launch [OPTION...] -- PROGRAM [WORD...]\n\n"
                                "Runs the program, and throws its standard output away.\n",
                                NULL};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0) {
        own++;
    }
    struct failure failure;
    if (!options_parse(options, &usage, own, argv, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    if (own + 1 >= argc) {
        failure_set(&failure, "launch needs -- and then a program.");
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    static struct facts unused;
    if (realtime_apply(&config, &unused, &failure) && (!as_user || leave_root(&failure))) {
        /* Back to the usual slack, as it would have without us. */
        prctl(PR_SET_TIMERSLACK, 0UL);
        /* A full pipe would hold the program up. */
        const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0) {
            execvp(argv[own + 1], argv + own + 1);
        }
        failure_set(&failure, "cannot run %s: %s.", argv[own + 1], strerror(errno));
    }
    return failure_exit(&failure, STATUS_SYSTEM_FAILED);
}
