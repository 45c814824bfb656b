// A measurement's results in words, for the Run page and the terminal alike.
#pragma once

#include "core/measure/fact.h"
#include "core/model/run.h"

namespace takt {

/// Its metric and its name, unless the name says both.
std::string measurementTitle(const Measurement& measurement);
/// The few that answer "was it on time?".
std::vector<Fact> headlineFacts(const Measurement& measurement);
/// The rest, as far as they apply to its metric.
std::vector<Fact> detailFacts(const Measurement& measurement);

} // namespace takt
