#pragma once

#include "core/lab/load/load_process.h"
#include "core/model/tracks/growing_track.h"

namespace takt::lab {

/// Records a device's totals of interrupts, frames and drops until the bench's undoing.
class Counters {
public:
    Counters(Device& device, Nanos every);

    /// Throws SystemError if the probe has ended.
    void poll();
    std::shared_ptr<const TrackReader> track() const { return track_; }

private:
    LoadProcess process_;
    std::shared_ptr<GrowingTrack> track_;
};

} // namespace takt::lab
