#pragma once

#include "capture/decode/frame_reader.h"
#include "capture/files/capture_files.h"
#include "capture/streams/stream_collector.h"
#include "core/model/tracks/track.h"

namespace takt {

struct CaptureOptions {
    std::optional<Filter> filter;
    std::optional<Trailer> trailer;
    std::optional<UserCounter> counter;
};

struct Capture : CaptureNotes {
    Tracks streams;
    Findings findings;
};

/// Gives each frame to `visit`.
CaptureNotes readFrames(CaptureFiles& files, const CaptureOptions& options,
                        const Progress& progress, const std::function<void(const Frame&)>& visit);

/// Sorts the frames into streams.
Capture readCapture(CaptureFiles& files, const CaptureOptions& options, const Progress& progress);

/// The same for a live source, frame by frame.
class LiveReader {
public:
    /// `drafts`, if given, grow with each frame.
    LiveReader(FrameSource& source, const CaptureOptions& options, Tracks* drafts);

    /// Until the source has no more for now.
    void read();
    /// The capture counts as having ended then, though later frames were read.
    void endAt(Nanos time) { end_ = time; }
    /// Of the frames so far.
    CaptureNotes notes() const;
    /// Call once, after the last frame.
    Capture finish(const Progress& progress);
    /// For the source to call before it saves the drafts, so that they say how long it has watched.
    void updateDrafts();

private:
    CaptureSpan span() const;

    std::optional<Nanos> end_;
    FrameSource& source_;
    FrameReader reader_;
    StreamCollector collector_;
};

Capture readLive(FrameSource& source, const CaptureOptions& options, Tracks* drafts = nullptr);

} // namespace takt
