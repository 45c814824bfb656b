#pragma once

#include "capture/frame_source.h"
#include "core/model/tracks/track.h"

namespace takt {

/// When a capture began and ended, before any filter. A time that a tap put into a frame is on
/// another clock than the records' own, so each clock has its span.
struct CaptureSpan {
    Extent ofRecords;
    Extent inFrames;

    void add(const Frame& frame) {
        const bool isInFrame =
            frame.timestamp == Timestamp::et2000 || frame.timestamp == Timestamp::metamako ||
            frame.timestamp == Timestamp::trailer || frame.timestamp == Timestamp::livePrefix;
        if (frame.time != missing) {
            (isInFrame ? inFrames : ofRecords).add({frame.time, frame.time});
        }
    }

    void extend(Nanos silence) {
        for (Extent* own : {&ofRecords, &inFrames}) {
            own->max = own->empty() ? own->max
                                    : std::max(own->max, usableTime(Int128{own->max} + silence));
        }
    }

    void describe(StreamInfo& stream) const {
        const Extent& own = stream.tapTimestamped && !inFrames.empty() ? inFrames : ofRecords;
        if (!own.empty()) {
            stream.captureStart = own.min;
            stream.captureEnd = own.max;
        }
    }
};

} // namespace takt
