#include "capture/read_capture.h"

#include "capture/frame_relay.h"
#include "capture/stream_collector.h"

namespace takt {

CaptureNotes readFrames(CaptureFiles& files, const CaptureOptions& options,
                        const Progress& progress, const std::function<void(const Frame&)>& visit) {
    FrameReader reader(files, options.filter, options.trailer);
    reader.searchForStamps();
    const std::function<void()> report = [&] { files.reportPosition(progress); };
    for (Frame frame; reader.next(frame, report);) {
        visit(frame);
    }
    CaptureNotes notes = reader.notes();
    notes.whole = files.faults().empty();
    notes.warnings.insert(notes.warnings.begin(), files.faults().begin(), files.faults().end());
    return notes;
}

Capture readCapture(CaptureFiles& files, const CaptureOptions& options, const Progress& progress) {
    StreamCollector collector(options.counter);
    FrameRelay relay([&](std::span<const Frame> frames) { collector.add(frames); });
    Capture capture{
        readFrames(files, options, progress, [&](const Frame& frame) { relay.add(frame); })};
    relay.finish();
    capture.streams = collector.finish(files.ports(), capture.warnings, progress);
    return capture;
}

Capture readLive(FrameSource& source, const CaptureOptions& options) {
    FrameReader reader(source, options.filter, options.trailer);
    StreamCollector collector(options.counter);
    const std::function<void()> nothing = [] {};
    for (Frame frame; reader.next(frame, nothing);) {
        collector.add(frame);
    }
    Capture capture{reader.notes()};
    capture.streams = collector.finish(source.ports(), capture.warnings, {});
    return capture;
}

} // namespace takt
