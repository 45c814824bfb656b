#pragma once

#include "core/lab/load/load.h"

namespace takt::lab {

Words iperfSender(const IperfPlan& plan);
Words iperfReceiver(const IperfPlan& plan);

/// What the receiving iperf3 says of one interval.
struct IperfInterval {
    double seconds = 0;
    double bitsPerSecond = 0;
    /// UDP only.
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> datagrams;
};

/// Empty for any other line.
std::optional<IperfInterval> parseIperfInterval(const std::string& line);

/// What it achieves is the rate at which its payload arrives. `key` starts its set-up entries.
std::unique_ptr<Load> startIperf(Bench& bench, const IperfPlan& plan, const std::string& key);

} // namespace takt::lab
