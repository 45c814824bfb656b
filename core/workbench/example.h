#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

/// Every run of the example has this tag.
inline const KeyValues::value_type exampleTag{"example", "etf-against-normal"};

/// ETF against normal send: two captures from the emulated guest, then study A's published table.
std::vector<RunData> exampleRuns(const Progress& progress);

} // namespace takt
