// A rescue file is a workspace with one run, which could not be saved in its own.
#pragma once

#include "core/store/workspace.h"

namespace takt {

struct Rescue {
    /// Empty if no place would take it.
    std::string file;
    /// Why the last place did not.
    std::string problem;
};

/// Beside the workspace if it can be; else in the user's data folder, or a temporary one. The run
/// keeps its identity, so that an import completes the part that the workspace has.
Rescue writeRescueFile(const RunData& data, const RunClaim& claim, const std::string& workspace);

/// A sentence that ends in the command.
std::string howToImport(std::span<const std::string> files);

} // namespace takt
