#pragma once

#include "core/model/run.h"

#include <span>

namespace takt {

/// Takes the statistic of the baseline's measurement of the same name, or else of its main one.
/// Throws InputError if it has no such statistic.
void takeBaseline(Limit& limit, const Run& baseline);

/// Limits as people type them, made ready for a run. Throws InputError.
std::vector<Limit> limitsFor(const Run& run, std::span<const std::string> texts,
                             const std::optional<std::string>& measurement,
                             const std::optional<Run>& baseline);

} // namespace takt
