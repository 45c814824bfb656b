// The frames around a sample, as a small capture for Wireshark; or a spike, as a trace for
// Perfetto.
#pragma once

#include "core/workbench/workbench.h"

namespace takt {

struct Extraction {
    /// Else the worst.
    std::optional<std::int64_t> frame;
    /// Before it and after it. Else ten periods, or 10 ms.
    std::optional<Nanos> reach;
    /// Else where the run says that its capture is.
    std::vector<std::string> captures;
};

struct Extracted {
    std::int64_t frame = 0;
    std::int64_t frames = 0;
};

/// It observed a program, and kept frames around late cycles.
inline bool hasPayloads(const Run& run) {
    return run.provenance.observing && run.spikes && !run.spikes->groups.empty();
}

/// Where the measurement's capture was when it was read; empty if it is not of a capture file.
std::string captureOf(const Picked& picked);

/// Throws InputError if the capture is gone, or is another.
Extracted extractFrames(const Workbench& workbench, const Picked& picked,
                        const Extraction& extraction, const std::string& output,
                        const Progress& progress = {});

} // namespace takt
