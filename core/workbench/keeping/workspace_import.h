// Runs that come from another workspace, such as a rescue file.
#pragma once

#include "core/workbench/workbench.h"

namespace takt {

inline constexpr std::string_view workspaceEnding = ".taktlab";

/// By its content; or by its name, so that a damaged one is called that.
bool isWorkspaceFile(const std::string& path);

/// The runs in `file` that are not in its bin. Throws InputError if there are none, or they cannot
/// be given these labels.
std::vector<RunId> runsOffered(const std::string& file, const Labels& labels);

/// Takes them in whole, and each only once. Returns them as they now are, with a note that is not
/// stored for one that was there before. The file is not changed.
std::vector<Run> importRuns(Workspace& workspace, const std::string& file,
                            std::span<const RunId> offered, const Labels& labels,
                            const Progress& progress);

} // namespace takt
