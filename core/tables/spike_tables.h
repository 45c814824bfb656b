#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

/// A row for each cause, the most frequent first. No rows if no cycle was late.
Table causeTable(const Run& run);

Table spikeTable(std::span<const Spike> spikes);

/// Runs that looked for late cycles, the best first, each with the settings in which it differs
/// from the worst. No rows unless there are two or more.
Table rankingTable(std::span<const Picked> runs);

/// The observed ones among them, in the order of that table.
std::vector<Picked> rankedRuns(std::span<const Picked> runs);

/// The kept frames, with their bytes.
Table payloadTable(const Spike& spike);

} // namespace takt
