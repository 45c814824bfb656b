#pragma once

#include "capture/filter.h"
#include "capture/input_file.h"
#include "core/model/track.h"

namespace takt {

struct Capture {
    /// Every packet record, before the filter.
    std::int64_t frames = 0;
    /// False if the file was cut off or damaged after its header.
    bool whole = true;
    Tracks streams;
    std::vector<std::string> warnings;
};

bool isCapture(const InputFile& file);

/// Reads a pcap or pcapng file into streams. Throws InputError if not even its header is whole.
Capture readCapture(InputFile& file, const std::optional<Filter>& filter, const Progress& progress);
/// `report` is called now and then.
Capture readCapture(FrameSource& source, const std::optional<Filter>& filter,
                    const std::function<void()>& report, const Progress& progress);

} // namespace takt
