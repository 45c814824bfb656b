#include "guard/claim.h"

#include "base/nanos.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const int64_t patience_ns = 3 * NS_PER_S;
static const int64_t retry_ns = 20 * NS_PER_MS;

enum folder_state { FOLDER_OPEN, FOLDER_UNAVAILABLE, FOLDER_UNSAFE };

/* The journal is a list of commands to run, so nobody else may be able to write there. */
static enum folder_state open_folder(struct claim* claim, const char* parent, const char* name,
                                     struct failure* failure) {
    const int length = snprintf(claim->folder, sizeof claim->folder, "%s/%s", parent, name);
    if (length < 0 || (size_t)length >= sizeof claim->folder) {
        failure_set(failure, "the path of the guard's folder is too long.");
        return FOLDER_UNAVAILABLE;
    }
    struct stat found;
    /* Anyone may list root's, and so learn that it has something to undo. The files are private. */
    const mode_t listable = geteuid() == 0 ? S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH : 0;
    if (mkdir(claim->folder, S_IRWXU | listable) != 0 && errno != EEXIST) {
        failure_set(failure, "cannot make %s: %s. Set XDG_RUNTIME_DIR to a folder of your own.",
                    claim->folder, strerror(errno));
        return FOLDER_UNAVAILABLE;
    }
    const int fd = open(claim->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    enum folder_state state = FOLDER_OPEN;
    if (fd < 0 || fstat(fd, &found) != 0 || found.st_uid != geteuid() ||
        (found.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        failure_set(failure,
                    "%s is a link, is another user's, or is open to others, so undo steps are not "
                    "safe there. Remove it, or set XDG_RUNTIME_DIR to a folder of your own.",
                    claim->folder);
        state = FOLDER_UNSAFE;
    } else if (access(claim->folder, W_OK) != 0) {
        failure_set(failure, "cannot write in %s: %s. Set XDG_RUNTIME_DIR to a folder of your own.",
                    claim->folder, strerror(errno));
        state = FOLDER_UNAVAILABLE;
    }
    if (state == FOLDER_OPEN) {
        claim->folder_fd = fd;
    } else if (fd >= 0) {
        close(fd);
    }
    return state;
}

static bool choose_folder(struct claim* claim, struct failure* failure) {
    /* The root of a user namespace finds /run closed, or the real root's folder there. */
    if (geteuid() == 0 && open_folder(claim, "/run", "taktlab", failure) == FOLDER_OPEN) {
        return true;
    }
    const char* runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime != NULL && runtime[0] == '/') {
        const enum folder_state state = open_folder(claim, runtime, "taktlab", failure);
        if (state != FOLDER_UNAVAILABLE) {
            return state == FOLDER_OPEN;
        }
    }
    char name[32];
    snprintf(name, sizeof name, "taktlab-%u", geteuid());
    return open_folder(claim, "/tmp", name, failure) == FOLDER_OPEN;
}

/* The file is never removed: a guard that waits on it would then lock one that others miss. */
static bool lock(struct claim* claim, struct failure* failure) {
    char name[sizeof claim->stem + sizeof ".lock"];
    snprintf(name, sizeof name, "%s.lock", claim->stem);
    claim->lock_fd = openat(claim->folder_fd, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
                            S_IRUSR | S_IWUSR);
    const int64_t until_ns = nanos_now(CLOCK_MONOTONIC) + patience_ns;
    while (claim->lock_fd < 0 || flock(claim->lock_fd, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            return failure_set(failure, "cannot lock %s/%s: %s.", claim->folder, name,
                               strerror(errno));
        }
        if (nanos_now(CLOCK_MONOTONIC) >= until_ns) {
            claim->busy = true;
            return failure_set(failure,
                               "another Taktlab is using this device: its guard holds %s/%s. Wait "
                               "for its run to end or, if its link was cut, for its lease.",
                               claim->folder, name);
        }
        nanos_sleep_for(retry_ns);
    }
    return true;
}

bool claim_take(struct claim* claim, struct failure* failure) {
    *claim = (struct claim){.folder_fd = -1, .lock_fd = -1};
    struct stat network;
    if (stat("/proc/self/ns/net", &network) != 0) {
        return failure_set(failure, "cannot read /proc/self/ns/net: %s. Is /proc mounted?",
                           strerror(errno));
    }
    snprintf(claim->stem, sizeof claim->stem, "net-%llu", (unsigned long long)network.st_ino);
    return choose_folder(claim, failure) && lock(claim, failure);
}

void claim_release(struct claim* claim) {
    if (claim->lock_fd >= 0) {
        close(claim->lock_fd);
    }
    if (claim->folder_fd >= 0) {
        close(claim->folder_fd);
    }
    claim->lock_fd = claim->folder_fd = -1;
}
