#include "capture/read_capture.h"

#include "capture/stream_collector.h"

namespace takt {

namespace {

CaptureNotes readBatches(CaptureFiles& files, const CaptureOptions& options,
                         const Progress& progress,
                         const std::function<void(std::span<const Frame>)>& visit) {
    FrameReader reader(files, options.filter, options.trailer);
    reader.searchForStamps();
    reader.forEach(visit, [&] { files.reportPosition(progress); });
    CaptureNotes notes = reader.notes();
    notes.whole = files.faults().empty();
    std::ranges::transform(files.faults(), std::inserter(notes.notices, notes.notices.begin()),
                           [](const std::string& fault) { return doubt("cut_file", fault); });
    return notes;
}

} // namespace

CaptureNotes readFrames(CaptureFiles& files, const CaptureOptions& options,
                        const Progress& progress, const std::function<void(const Frame&)>& visit) {
    return readBatches(files, options, progress, [&](std::span<const Frame> frames) {
        std::ranges::for_each(frames, std::cref(visit));
    });
}

Capture readCapture(CaptureFiles& files, const CaptureOptions& options, const Progress& progress) {
    StreamCollector collector(options.counter);
    Capture capture{readBatches(files, options, progress,
                                [&](std::span<const Frame> frames) { collector.add(frames); })};
    capture.streams = collector.finish(files.ports(), capture.notices, progress);
    return capture;
}

Capture readLive(FrameSource& source, const CaptureOptions& options, Tracks* drafts) {
    FrameReader reader(source, options.filter, options.trailer);
    StreamCollector collector(options.counter);
    if (drafts != nullptr) {
        collector.keepDrafts(*drafts);
    }
    const std::function<void()> nothing = [] {};
    for (Frame frame; reader.next(frame, nothing);) {
        collector.add(frame);
    }
    Capture capture{reader.notes()};
    capture.streams = collector.finish(source.ports(), capture.notices, {});
    return capture;
}

} // namespace takt
