// Tables from which to pick a frame or a stream.
#pragma once

#include "core/analysis/reduce/slice.h"
#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

/// The worst samples of a measurement, the worst first.
struct WorstFrames {
    std::vector<Sample> samples;
    /// One for each, if they are a group's replies.
    std::vector<std::string> responders;
    /// If they are captured frames: Wireshark's number for each, and the time that theirs count
    /// from.
    std::vector<std::optional<std::int64_t>> packets;
    Nanos start = 0;
    /// That is the capture's first frame, and not the stream's.
    bool sinceCapture = false;
};

/// Without separators, so that it can be typed into Wireshark.
TableCell packetCell(std::optional<std::int64_t> packet);
TableCell timeOfDayCell(Nanos time);

Table worstTable(const WorstFrames& worst, const Measurement& measurement);

/// The run's measurements in their order, and then the streams that were not measured.
Table streamTable(const Run& run, std::span<const OtherStream> others);

} // namespace takt
