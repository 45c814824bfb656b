#pragma once

#include "core/import/import_options.h"
#include "core/model/progress.h"
#include "core/model/run.h"

#include <span>

namespace takt {

/// The files of each run that these make, in the order given.
std::vector<std::vector<std::string>> filesByRun(std::span<const std::string> paths,
                                                 Joining joining);

/// Reads and measures a file, whose kind is told from its content; "-" is standard input. The run
/// is named after the file and is not stored. Throws InputError.
RunData importFile(const std::string& path, const ImportOptions& options,
                   const Progress& progress = {});
/// One file, or several captures as one.
RunData importJoined(const std::vector<std::string>& paths, const ImportOptions& options,
                     const Progress& progress = {});

/// Without its folder, its ending and any ".gz".
std::string runNameOf(const std::string& path);
std::string sourceOf(const std::string& path);

} // namespace takt
