#pragma once

#include "core/workbench/workbench.h"

namespace takt {

enum class Streams {
    picked,
    /// Each of the run's measurements, but for those that only pool the others' samples.
    every
};

/// Writes one CSV table with a row for each sample, which says whose it is, and has its frame's
/// counter and packet number. Returns how many there were. Throws InputError if a run has none.
std::int64_t exportStreams(const Workbench& workbench, std::span<const Picked> runs,
                           Streams streams, const std::string& path, const Progress& progress = {});

} // namespace takt
