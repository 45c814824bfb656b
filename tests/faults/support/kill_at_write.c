/* Preloaded, it kills the process in the middle of its KILL_AT_WRITE-th change to a file by one of
 * the calls that SQLite makes. A write is torn: half of it is done. */
#define _GNU_SOURCE // NOLINT: the C library's own name

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static long changes_left;
static atomic_long changes;

__attribute__((constructor)) static void arm(void) {
    const char* wanted = getenv("KILL_AT_WRITE");
    changes_left = wanted != NULL ? strtol(wanted, NULL, 10) : 0;
    /* Not for its children. */
    unsetenv("LD_PRELOAD");
}

static bool is_fatal(void) {
    return ++changes == changes_left;
}

static void die_if(bool fatal) {
    if (fatal) {
        raise(SIGKILL);
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
ssize_t pwrite64(int fd, const void* bytes, size_t count, off64_t offset) {
    ssize_t (*real)(int, const void*, size_t, off64_t);
    *(void**)&real = dlsym(RTLD_NEXT, "pwrite64");
    const bool fatal = is_fatal();
    const ssize_t written = real(fd, bytes, fatal ? count / 2 : count, offset);
    die_if(fatal);
    return written;
}

int fdatasync(int fd) {
    die_if(is_fatal());
    return fsync(fd);
}

int unlink(const char* path) {
    int (*real)(const char*);
    *(void**)&real = dlsym(RTLD_NEXT, "unlink");
    die_if(is_fatal());
    return real(path);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
