#pragma once

#include <poll.h>

#include <cstdint>
#include <ctime>

namespace takt::test {

inline std::int64_t now(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

inline bool readable(int fd, int withinMs) {
    pollfd watched{.fd = fd, .events = POLLIN};
    return poll(&watched, 1, withinMs) == 1;
}

} // namespace takt::test
