#pragma once

#include "core/import/import_options.h"
#include "core/import/results/text_file.h"
#include "core/model/run.h"

namespace takt {

/// Another tool's results, or a CSV. Throws InputError, or Ambiguous if an option would settle it.
RunData importResults(InputFile& file, const ImportOptions& options, const Progress& progress);
/// Empty if it can only be a plain CSV.
std::optional<RunData> readToolText(const TextFile& file, const ImportOptions& options);

} // namespace takt
