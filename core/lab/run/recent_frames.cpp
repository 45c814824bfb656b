#include "core/lab/run/recent_frames.h"

#include "core/import/capture_import.h"
#include "core/measure/measure.h"
#include <ranges>

namespace takt::lab {
namespace {

class Replay final : public FrameSource {
public:
    explicit Replay(const std::deque<RecentFrames::Kept>& frames) : frames_(frames) {}

    bool next(Frame& frame) override {
        if (at_ == frames_.size()) {
            return false;
        }
        frame = frames_[at_].frame;
        frame.bytes = frames_[at_++].bytes;
        return true;
    }
    const std::vector<Port>& ports() const override { return ports_; }

private:
    const std::deque<RecentFrames::Kept>& frames_;
    std::vector<Port> ports_{Port{}};
    std::size_t at_ = 0;
};

} // namespace

void RecentFrames::add(const Frame& frame, std::uint64_t flow) {
    constexpr std::size_t most = 16'384;
    frames_.push_back({frame, {frame.bytes.begin(), frame.bytes.end()}, flow});
    if (frames_.size() > most) {
        frames_.pop_front();
    }
}

RunData RecentFrames::measure(const ImportOptions& options) const {
    Replay replay(frames_);
    return measureCapture(readLive(replay, captureOptionsOf(options)), options, {});
}

const RecentFrames::Kept& RecentFrames::firstOf(const TrackReader& stream) const {
    std::vector<std::int64_t> packets;
    stream.read(0, stream.info().columnIndex(columns::packet), packets);
    return frames_.at(static_cast<std::size_t>(packets.at(0) - 1));
}

void showRecent(const RunData& recent, const Run& run, Live& live) {
    constexpr std::size_t mostStreams = 32;
    live.recent = run;
    live.recent.measurements.clear();
    for (const Measurement& each : recent.run.measurements | std::views::take(mostStreams)) {
        live.streams.push_back(
            {.name = each.name + " (latest frames only)", .seen = each.summary.frames});
        live.recent.measurements.push_back(each);
        live.samples.push_back(std::make_shared<Samples>(
            measure(recent.tracks, each.metric, each.recipe.value()).samples));
    }
}

} // namespace takt::lab
