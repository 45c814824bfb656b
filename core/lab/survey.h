// What a device has, for a user to choose from. Nothing on it is changed.
#pragma once

#include "core/lab/plan/plan.h"
#include "core/model/progress.h"

#include <filesystem>

namespace takt::lab {

struct DeviceFacts {
    /// The busiest first, and loopback last.
    std::vector<std::string> interfaces;
    /// Those that are online.
    std::vector<int> cpus;
};

struct SeenStream {
    std::string name;
    /// Empty if it keeps no steady cycle.
    std::optional<double> periodNs;
    /// It lets the stream and its replies through, even after its program has been restarted.
    std::string filter;
};

/// These throw SystemError.
DeviceFacts survey(const DevicePlan& device, const std::filesystem::path& programs,
                   const Progress& progress);
/// The periodic streams of its interface in the next two seconds, the likeliest first.
std::vector<SeenStream> streamsOn(const DevicePlan& device, const std::filesystem::path& programs,
                                  const Progress& progress);

} // namespace takt::lab
