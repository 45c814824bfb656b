#pragma once

#include "capture/files/input_file.h"
#include "core/import/import_options.h"
#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// The delay between two tables of the same frames' times. Rows pair by their sequence numbers if
/// both have them, and else in order. Throws InputError if they cannot be paired for certain.
RunData delayBetweenLogs(InputFile& earlier, InputFile& later, const ImportOptions& options,
                         const Progress& progress);

} // namespace takt
