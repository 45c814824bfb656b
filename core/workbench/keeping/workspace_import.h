// Runs that come from another workspace, such as a rescue file.
#pragma once

#include "core/workbench/workbench.h"

namespace takt {

inline constexpr std::string_view workspaceEnding = ".taktlab";

/// By its content; or by its name, so that a damaged one is called that.
bool isWorkspaceFile(const std::string& path);

/// The runs in `file` that are not in its trash. Throws InputError if there are none, or they
/// cannot be given these labels.
std::vector<RunId> runsOffered(const std::string& file, const Labels& labels);

struct Imported {
    std::vector<Run> runs;
    /// What could not be read, in words.
    std::vector<std::string> damage;
};

/// Takes them in whole, and each only once. Returns them as they now are, with a note that is not
/// stored for one that was there before. The file is not changed.
Imported importRuns(Workspace& workspace, const std::string& file, std::span<const RunId> offered,
                    const Labels& labels, const Progress& progress);

} // namespace takt
