// What passes between the workbench and a device's guard. probes/wire/control.h has the format.
#pragma once

#include <wire/control.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace takt::lab {

/// What the login script says of a device, before its guard starts.
struct Greeting {
    /// `uname -m`
    std::string machine;
    bool root = false;
    /// The highest SCHED_FIFO priority that this user may take.
    std::int64_t fifoLimit = 0;
    /// The ends of the ssh connection; empty without ssh.
    std::string clientAddress;
    std::string serverAddress;
};

/// "x86_64 1000 x99 192.0.2.1 50122 192.0.2.2 22". What the line lacks is empty, or not allowed.
Greeting parseGreeting(const std::string& line);

enum class RequestId : std::uint32_t {};

/// What has come about a request since it was last asked for.
struct News {
    std::string out;
    std::string err;
    /// Once it is done.
    std::optional<int> status;

    bool operator==(const News&) const = default;
};

std::string guardRequest(takt_guard_request request, RequestId id, const std::string& bytes);

/// Moves the whole replies at the front of `output` into `news`. False at one that no guard sends.
bool takeGuardReplies(std::string& output, std::map<RequestId, News>& news);

} // namespace takt::lab
