// The streams of a live capture, once they can be told apart.
#pragma once

#include "capture/read_capture.h"
#include "core/model/run.h"

namespace takt::lab {

inline constexpr const char* allButSsh = "not tcp port 22";

/// What the device sends says more of its program than what it receives.
void putOwnStreamFirst(RunData& data);

/// Measures the capture, and gives the run its streams in place of its drafts. Its other tracks
/// follow them.
void replaceDrafts(RunData& data, Capture capture, std::optional<double> periodNs,
                   const Progress& progress);

} // namespace takt::lab
