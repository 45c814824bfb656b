// A measurement's results in words, for the Run page and the terminal alike.
#pragma once

#include "core/model/run.h"

namespace takt {

struct Fact {
    std::string label;
    /// Rounded for a glance, or why it is not known.
    std::string value;
    /// To the nanosecond, where `value` is rounded; else the same.
    std::string exact;
    std::string definition;
    /// Frames were lost, copied, reordered or held up.
    bool alarming = false;
};

/// Its metric and its name, unless the name says both.
std::string measurementTitle(const Measurement& measurement);
/// The few that answer "was it on time?".
std::vector<Fact> headlineFacts(const Measurement& measurement);
/// The rest, as far as they apply to its metric.
std::vector<Fact> detailFacts(const Measurement& measurement);

} // namespace takt
