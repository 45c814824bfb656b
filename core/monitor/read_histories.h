#pragma once

#include "core/monitor/history.h"
#include "core/monitor/workspace_access.h"

namespace takt {

/// For each name, or only that one, a history of each span up to `now`, in the order given. A run
/// that is still being made counts as far as it has got.
std::vector<History> readHistories(const WorkspaceAccess& access, std::span<const Nanos> spans,
                                   Nanos now, const std::optional<std::string>& onlyName,
                                   const Progress& progress);

} // namespace takt
