#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

struct ImportOptions {
    /// A BPF expression.
    std::optional<std::string> filter;
    /// The nominal period. With it, streams that are not periodic are measured too.
    std::optional<double> periodNs;
    std::optional<double> deadlineNs;
};

/// Throws InputError if it is not a BPF expression.
void checkFilter(const std::string& expression);

/// Reads and measures a file, whose kind is told from its content. The run is named after the
/// file and is not stored. Throws InputError.
RunData importFile(const std::string& path, const ImportOptions& options,
                   const Progress& progress = {});

} // namespace takt
