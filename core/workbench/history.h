// A monitor's runs over the long term.
#pragma once

#include "core/tables/history.h"
#include "core/workbench/workbench.h"

namespace takt {

/// For each watch by name, or only that one, a history of each span up to `now`, in the order
/// given. A run that is still being made counts as far as it has got.
std::vector<History> readHistories(const Workbench& workbench, std::span<const Nanos> spans,
                                   Nanos now, const std::optional<std::string>& watch = {},
                                   const Progress& progress = {});

/// Its histogram, as something that can be drawn. It must have samples.
Series seriesOf(const History& history);

/// Gives each ended run of a plan's watches its digest, and drops the samples of those that began
/// before `keepFrom`. That is recorded in the run.
void tidyWatches(const Workbench& workbench, const std::string& plan, Nanos now,
                 std::optional<Nanos> keepFrom);

} // namespace takt
