#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

struct Salvage {
    /// In their positions, without the chunks that cannot be read.
    Tracks tracks;
    /// Names those chunks. Empty if there are none.
    std::string warning;
};

/// Reads every chunk of a stored run.
Salvage salvage(const Run& run, const Tracks& tracks, const Progress& progress = {});

} // namespace takt
