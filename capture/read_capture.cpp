#include "capture/read_capture.h"

namespace takt {

namespace {

CaptureNotes readBatches(FrameReader& reader, CaptureFiles& files, const Progress& progress,
                         const std::function<void(std::span<const Frame>)>& visit) {
    reader.searchForTimestamps();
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
    FrameReader reader(files, options.filter, options.trailer);
    return readBatches(reader, files, progress, [&](std::span<const Frame> frames) {
        std::ranges::for_each(frames, std::cref(visit));
    });
}

Capture readCapture(CaptureFiles& files, const CaptureOptions& options, const Progress& progress) {
    StreamCollector collector(options.counter);
    FrameReader reader(files, options.filter, options.trailer);
    Capture capture{readBatches(reader, files, progress,
                                [&](std::span<const Frame> frames) { collector.add(frames); })};
    capture.streams = collector.finish(files.ports(), capture.span, capture.notices, progress);
    capture.findings = collector.takeFindings();
    return capture;
}

LiveReader::LiveReader(FrameSource& source, const CaptureOptions& options, Tracks* drafts)
    : source_(source), reader_(source, options.filter, options.trailer),
      collector_(options.counter) {
    if (drafts != nullptr) {
        collector_.keepDrafts(*drafts);
    }
}

void LiveReader::read() {
    const std::function<void()> nothing = [] {};
    for (Frame frame; reader_.next(frame, nothing);) {
        collector_.add(frame);
    }
    updateDrafts();
}

CaptureNotes LiveReader::notes() const {
    CaptureNotes notes = reader_.notes();
    collector_.explainLeftOut(notes.notices);
    return notes;
}

Capture LiveReader::finish(const Progress& progress) {
    Capture capture{reader_.notes()};
    capture.streams = collector_.finish(source_.ports(), span(), capture.notices, progress);
    capture.findings = collector_.takeFindings();
    return capture;
}

CaptureSpan LiveReader::span() const {
    CaptureSpan span = reader_.span();
    span.ofRecords.max = end_.value_or(span.ofRecords.max);
    return span;
}

void LiveReader::updateDrafts() {
    collector_.updateDrafts(span());
}

Capture readLive(FrameSource& source, const CaptureOptions& options, Tracks* drafts) {
    LiveReader reader(source, options, drafts);
    reader.read();
    return reader.finish({});
}

} // namespace takt
