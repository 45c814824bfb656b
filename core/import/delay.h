#pragma once

#include "core/import/import_options.h"
#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

struct Delays {
    RunData data;
    /// The streams that were seen at one point only.
    std::vector<OtherStream> unpaired;
};

/// One-way delays between two captures; or with one, between its ports, and the round trips from
/// requests to replies.
Delays measureDelay(const std::string& earlier, const std::optional<std::string>& later,
                    const ImportOptions& options, const Progress& progress = {});

} // namespace takt
