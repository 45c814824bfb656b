// Choosing runs by their tags, and ordering them by their place in a campaign.
#pragma once

#include "core/model/run.h"

#include <span>

namespace takt {

/// Empty if the run has no such tag.
std::string tagOf(const Run& run, const std::string& key);

/// False for a run that is still running, or ended before there was anything to measure.
bool isMeasured(const Picked& picked);

/// Those that have all these tags. `campaign=last` is the campaign that started last, among the
/// runs that the other tags leave. The runs must be oldest first.
std::vector<Run> runsWhere(std::vector<Run> runs, KeyValues wanted);

/// False for an imported run, and for a monitor's round that could not start.
bool isOfCampaign(const Run& run);
bool sameCampaign(const Run& a, const Run& b);

/// Every key that any of them has: those that a plan crosses first, then by the alphabet.
std::vector<std::string> tagKeys(std::span<const Picked> runs);
bool differIn(std::span<const Picked> runs, const std::string& key);

/// Positions in `runs`, in the order of their plan even if they ran shuffled.
std::vector<std::size_t> planOrder(std::span<const Picked> runs);

/// The complete run that was made in its campaign in place of an unfinished one, or null.
const Run* supersederOf(const Run& run, std::span<const Picked> runs);

} // namespace takt
