#pragma once

#include "capture/input_file.h"
#include "core/import/import_file.h"

namespace takt {

/// Keeps every stream as a track, and measures the period deviation of those that have one.
RunData importCapture(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt
