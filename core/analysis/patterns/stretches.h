// A search of a long run holds only its highest excursions, and so misses a pattern that is low or
// frequent. That shows in any stretch of the run, where all of them can be held.
#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/summary.h"

namespace takt {

inline constexpr std::size_t mostPatterns = 8;

using PatternSearch = std::function<std::vector<Pattern>(const Samples&, const Progress&)>;

/// Those of the whole run and those of its stretches, each once, and the largest first.
std::vector<Pattern> withPatternsOfStretches(std::vector<Pattern> ofWhole, const Samples& samples,
                                             const PatternSearch& search, const Progress& progress);

} // namespace takt
