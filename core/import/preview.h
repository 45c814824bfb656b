#pragma once

#include "core/import/import_options.h"
#include "core/model/progress.h"

namespace takt {

/// The start of a file, as these options would read it.
struct Preview {
    bool isCapture = false;
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;
    std::vector<std::string> notes;
    /// Why it cannot be read with them. The rows show what there is to choose from.
    std::optional<std::string> problem;
    /// Of a CSV: those that hold numbers.
    std::vector<std::string> columns;
    /// Of a capture: the layouts of a trailer whose times keep pace with the records'.
    std::vector<std::string> trailers;
};

/// Throws InputError if it cannot be read whatever the options.
Preview previewFile(const std::string& path, const ImportOptions& options,
                    const Progress& progress = {});

} // namespace takt
