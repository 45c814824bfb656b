#pragma once

#include "core/monitor/workspace_access.h"

namespace takt {

/// Gives each ended run of a plan's monitor its digest, and drops the samples of those that began
/// before `keepFrom`. That is recorded in the run.
void applyRetention(const WorkspaceAccess& access, const std::string& plan, Nanos now,
                    std::optional<Nanos> keepFrom);

} // namespace takt
