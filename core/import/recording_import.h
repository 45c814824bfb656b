#pragma once

#include "capture/input_file.h"
#include "core/import/import_file.h"

namespace takt {

/// Measures a recording of `takt-probe send`, which is the sender's own view of a run.
RunData importRecording(InputFile& file, const ImportOptions& options, const Progress& progress);

} // namespace takt
