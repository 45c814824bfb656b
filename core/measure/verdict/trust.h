#pragma once

#include "core/measure/fact.h"
#include "core/model/run.h"

namespace takt {

/// How far a measurement can be believed: its timestamps, clocks, loss, settings and sample count.
/// What should give pause is alarming.
std::vector<Fact> trustFacts(const Picked& picked);

/// What the user changed afterwards, in a sentence each.
std::vector<std::string> adjustmentNotes(const Measurement& measurement);

} // namespace takt
