#pragma once

#include "core/lab/plan/plan.h"
#include "core/lab/run/listener.h"
#include "core/model/progress.h"

#include <filesystem>

namespace takt::lab {

struct Finding {
    /// A warning makes results worse or less sure. A failure means that the plan cannot be run.
    enum class Level { ok, warning, failure };

    Level level = Level::ok;
    /// A device, or a configuration that was tried.
    std::string subject;
    /// The same for every outcome of one check: "kernel", "launch_time".
    std::string check;
    std::string title;
    std::string evidence;
    /// Empty if there is nothing to fix.
    std::string fix;
    /// Frames were sent to find it.
    bool ofTrial = false;
};

class Device;
class Transcript;

std::string_view levelKey(Finding::Level level);
bool isFit(const std::vector<Finding>& findings);

/// Reads each device, then applies each configuration, sends a few frames and puts it back.
/// Nothing is stored. What would be an error in a run is a finding. Throws only Cancelled.
/// With a transcript it also reads what only a bug report needs, and quotes no command of the
/// user's.
std::vector<Finding> examine(const Plan& plan, const std::filesystem::path& programs,
                             const Listener& listener = {}, const Progress& progress = {},
                             Transcript* transcript = nullptr);

/// The warnings of that first part, in a sentence each, for the runs to keep. It reads a device
/// once.
const std::vector<std::string>& warningsOf(Device& device, const Plan& plan);

/// A device without a plan. Its test frames stay on loopback, and launch time is tried in a
/// network namespace of its own, so nothing on it changes.
std::vector<Finding> examine(const DevicePlan& plan, const std::filesystem::path& programs,
                             const Listener& listener = {}, const Progress& progress = {},
                             Transcript* transcript = nullptr);

} // namespace takt::lab
