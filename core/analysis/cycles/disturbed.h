// A stream that is too sick to be regular must not drop out of the verdict.
#pragma once

#include "core/analysis/cycles/moves.h"

namespace takt {

struct Disturbed {
    double periodNs = 1;
    /// However it jitters, each frame has its place.
    bool onGrid = false;
    /// Those that show the period.
    Moves sound;
};

/// Empty if the intervals could be those of chance events. `tick` is the timestamps' resolution.
std::optional<Disturbed> periodOfDisturbed(const Moves& moves, bool counted, Nanos tick);

} // namespace takt
