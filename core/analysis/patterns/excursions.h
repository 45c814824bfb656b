// The samples, and the stretches of samples, that stand out from the rest.
#pragma once

#include "core/analysis/samples/samples.h"

namespace takt {

/// In one grain. It bounds the memory of a search.
inline constexpr std::size_t mostExcursions = std::size_t{1} << 17;

struct Excursion {
    /// Since the first frame.
    Nanos time = 0;
    /// Above the usual sample, in ns.
    float height = 0;
};

/// The run seen sample by sample, or in blocks of which only the median counts. A rise that is lost
/// in the noise of single samples stands out of the medians, and a spike does not.
struct Grain {
    /// From one sample or block to the next.
    double stepNs = 0;
    bool ofBlocks = false;
    /// In time order.
    std::vector<Excursion> excursions;
    /// There were too many to hold, so only the highest are there.
    bool thinned = false;
};

/// Coarsest first. With `bothSigns`, a block's height is how far its samples stray either way.
std::vector<Grain> grainsOf(const Samples& samples, bool bothSigns, const Progress& progress);

} // namespace takt
