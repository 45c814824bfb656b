#pragma once

#include "core/measure/verdict/verdict.h"

namespace takt {

/// Those that the limit names; or else every measurement of the main one's metric, but for loads
/// and services unless there is nothing else.
std::vector<const Measurement*> subjectsOf(const Limit& limit, const Run& run);

Verdict::Check checkOf(const Limit& limit, const Bound& bound, const Measurement& measurement);
Verdict::Check checkOfGates(const Limit& limit, const Bound& bound,
                            const std::optional<CheckedGates>& gates);

} // namespace takt
