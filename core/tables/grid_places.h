#pragma once

#include "core/tables/grid.h"

namespace takt {

/// Where runs belong in a grid.
struct GridPlaces {
    /// The labels of each run's row and column.
    std::vector<std::pair<std::string, std::string>> labels;
    /// The further keys that keep rows or columns apart.
    std::vector<std::string> apart;
};

/// Throws InputError if no run has one of the tags.
GridPlaces placesInGrid(std::span<const Picked> runs, const GridAxes& axes);

} // namespace takt
