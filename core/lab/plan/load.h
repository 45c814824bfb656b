// What keeps the devices busy during a run. docs/plans.md has the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace takt::lab {

struct StressPlan {
    /// "stress" or "stress-ng".
    std::string program;
    std::string device;
    std::vector<std::string> options;
};

struct IperfPlan {
    std::string from;
    std::string to;
    /// Of `to`, without brackets.
    std::string address;
    std::int64_t port = 0;
    bool tcp = false;
    /// Empty for as much as TCP can do.
    std::optional<std::int64_t> bitsPerSecond;
    std::optional<std::int64_t> payloadBytes;
    std::optional<std::int64_t> dscp;
};

struct LoadPlan {
    std::vector<StressPlan> stress;
    std::vector<IperfPlan> iperf;
};

} // namespace takt::lab
