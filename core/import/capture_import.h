#pragma once

#include "capture/read_capture.h"
#include "core/import/import_file.h"

namespace takt {

/// Keeps every stream as a track, and measures the period deviation of those that have one.
RunData measureCapture(Capture capture, const ImportOptions& options, const Progress& progress);

std::optional<Filter> filterOf(const ImportOptions& options);

RunData importCapture(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt
