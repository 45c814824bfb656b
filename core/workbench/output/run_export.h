#pragma once

#include "core/store/workspace.h"

namespace takt {

/// See Workbench::exportRuns. Returns what was too damaged to be written, in words.
std::vector<std::string> exportRuns(const Workspace& workspace, std::span<const RunId> ids,
                                    const std::string& file, bool withPayloads,
                                    const Progress& progress);

} // namespace takt
