#pragma once

#include "core/tables/facts.h"

namespace takt {

/// How far a measurement can be believed: its stamps, clocks, loss, settings and sample count.
/// What should give pause is alarming.
std::vector<Fact> trustFacts(const Picked& picked);

/// What the user changed afterwards, in a sentence each.
std::vector<std::string> adjustmentNotes(const Measurement& measurement);

} // namespace takt
