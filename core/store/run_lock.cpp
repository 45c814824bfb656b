#include "core/store/run_lock.h"

#include "core/store/errors.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

namespace takt {
namespace {

std::string lockPath(const std::string& workspace) {
    return std::filesystem::weakly_canonical(workspace).string() + "-lock";
}

struct flock byteOf(RunId id, RunLock::Work work = RunLock::Work::making) {
    constexpr std::int64_t analysingFrom = std::int64_t{1} << 39;
    return {.l_type = F_WRLCK,
            .l_whence = SEEK_SET,
            .l_start = number(id) + (work == RunLock::Work::analysing ? analysingFrom : 0),
            .l_len = 1};
}

bool isLocked(const std::string& workspace, struct flock bytes) {
    const int fd = open(lockPath(workspace).c_str(), O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return errno != ENOENT;
    }
    const bool free = fcntl(fd, F_OFD_GETLK, &bytes) == 0 && bytes.l_type == F_UNLCK;
    close(fd);
    return !free;
}

} // namespace

RunLock::RunLock(const std::string& workspace, RunId id, Work work)
    : fd_(open(lockPath(workspace).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    const struct flock byte = byteOf(id, work);
    if (fd_ < 0 || fcntl(fd_, F_OFD_SETLK, &byte) != 0) {
        const int error = errno;
        close(fd_);
        const std::string words =
            fmt::format("Cannot lock {}: {}.", lockPath(workspace), std::strerror(error));
        if (error == EAGAIN) {
            throw WorkspaceBusy(words);
        }
        throw SystemError(words);
    }
}

RunLock::~RunLock() {
    close(fd_);
}

bool RunLock::isHeld(const std::string& workspace, RunId id) {
    return isLocked(workspace, byteOf(id));
}

bool RunLock::isAnyHeld(const std::string& workspace) {
    return isLocked(workspace, {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 0});
}

} // namespace takt
