#pragma once

#include "capture/capture_files.h"
#include "capture/frame_reader.h"
#include "capture/protocols/user_counter.h"
#include "core/model/track.h"

namespace takt {

struct CaptureOptions {
    std::optional<Filter> filter;
    std::optional<Trailer> trailer;
    std::optional<UserCounter> counter;
};

struct Capture : CaptureNotes {
    Tracks streams;
};

/// Gives each frame to `visit`.
CaptureNotes readFrames(CaptureFiles& files, const CaptureOptions& options,
                        const Progress& progress, const std::function<void(const Frame&)>& visit);

/// Sorts the frames into streams.
Capture readCapture(CaptureFiles& files, const CaptureOptions& options, const Progress& progress);
/// For a live source, which is not read ahead. `drafts`, if given, grow with each frame.
Capture readLive(FrameSource& source, const CaptureOptions& options, Tracks* drafts = nullptr);

} // namespace takt
