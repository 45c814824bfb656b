/* Preloaded, it makes every file system say that it is NFS. */
#define _GNU_SOURCE // NOLINT: the C library's own name

#include <linux/magic.h>
#include <sys/vfs.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int statfs(const char* path, struct statfs* disk) {
    (void)path;
    *disk = (struct statfs){.f_type = NFS_SUPER_MAGIC};
    return 0;
}
