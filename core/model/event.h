#pragma once

#include "core/model/tracks/growing_track.h"

#include <functional>

namespace takt {

/// Those that protocols report are stored by their numbers, which never change.
enum class EventKind : std::int64_t {
    start,
    stop,
    loss,
    gap,
    pause,
    restart,
    reordered,
    load,

    workingCounter = 100,
    statusCode = 101,
    missedSync0 = 102,
    dataStatus = 103,
    sampleSync = 104,
    grandmaster = 105,
    clockStep = 106,
    missingFollowUp = 107,
    portState = 108,
    servoState = 109,
    clockCheck = 110,
    sendTimestamp = 111,
    noAnswer = 112,
    streamLimit = 113
};

/// What a protocol or a time daemon says of itself, such as a status that changed.
struct Reported {
    EventKind kind = EventKind::workingCounter;
    Nanos time = 0;
    std::int64_t packet = missing;
    /// Of the stream that carried it, or of the clock's offsets.
    std::int64_t track = missing;
    /// These three are the kind's own: see docs/network.md.
    std::int64_t before = missing;
    std::int64_t after = missing;
    std::int64_t subject = missing;
};

/// Those without a time are left out.
std::shared_ptr<const TrackReader> trackOfReports(const SpillList<Reported>& reports);
void forEachReport(const Tracks& tracks, const std::function<void(const Reported&)>& visit);

} // namespace takt
