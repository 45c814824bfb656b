// One frame's way, stage by stage.
#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

namespace takt {

struct FrameStages {
    struct Part {
        std::string title;
        /// Empty if this frame lacks one of the stage's timestamps.
        std::optional<double> ns;
        std::optional<double> medianNs;
    };

    std::int64_t frame = 0;
    std::vector<Part> stages;
};

/// Positions among the run's measurements, in the order in which a frame passes them. Empty unless
/// the run has the sender's records of the picked measurement's frames.
std::vector<std::size_t> stagesOf(const Picked& picked);

/// `frame` is as the measurement's samples number it. Of a group's replies, it follows the slowest.
/// Throws InputError if there is no such frame, or there are no stages.
FrameStages frameStagesOf(const Picked& picked, const Tracks& recorded, std::int64_t frame,
                          const Progress& progress = {});

} // namespace takt
