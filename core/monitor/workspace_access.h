#pragma once

#include "core/store/workspace.h"

#include <functional>

namespace takt {

/// How a monitor reaches its workspace, which it opens anew for each piece of work.
struct WorkspaceAccess {
    std::string path;
    std::function<Workspace()> open;
    /// Oldest first, and measured by today's rules.
    std::function<std::vector<Run>()> runs;
    std::function<void(const std::string&)> tellOfDamage;
};

} // namespace takt
