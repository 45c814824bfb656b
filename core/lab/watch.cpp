#include "core/lab/watch.h"

#include "capture/decode/link_layer.h"
#include "capture/live/live_interface.h"
#include "capture/streams/drafts.h"
#include "core/import/capture_import.h"
#include "core/import/recording_import.h"
#include "core/lab/device/process.h"
#include "core/lab/run/observed_streams.h"
#include "core/lab/run/recent_frames.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt::lab {
namespace {

constexpr std::chrono::milliseconds liveInterval(500);
constexpr std::chrono::seconds saveInterval(1);
constexpr std::chrono::seconds longestCatchingUp(2);
constexpr const char* givenPeriodKey = "period_ns";

/// The interface's frames until the watch ends.
class Watch final : public FrameSource {
public:
    Watch(const WatchOptions& options, RunStore& store, const Listener& listener,
          const Progress& progress)
        : options_(options), store_(store), listener_(listener), progress_(progress),
          filter_(captureOptionsOf(options.measuring).filter),
          interface_(options.interface, options.hardwareTimestamps,
                     LiveInterface::Keep::wholeFrames),
          reader_(*this, captureOptionsOf(options.measuring), &saved_.tracks) {}

    RunData run(const Run& labelled) {
        labelled_ = labelled;
        labelled_.name = labelled.name.empty() ? options_.interface : labelled.name;
        labelled_.created = timeNow();
        saved_.run = runOf({}, options_.measuring);
        saved_.run.state = RunState::running;
        describe(saved_.run);
        save();
        listener_.step("Watching " + options_.interface);
        saved_.run = ended(runOf(notesToTheEnd(), options_.measuring));
        saved_.run.provenance.unanalysed = true;
        store_.save(saved_);
        try {
            const Progress analysis = listener_.analysis();
            RunData data = measureCapture(reader_.finish(analysis.part(0, 0.4)), options_.measuring,
                                          analysis.part(0.4, 1));
            data.run = ended(std::move(data.run));
            return data;
        } catch (const Cancelled&) {
            showAsAwaitingAnalysis(saved_.run);
            return saved_;
        }
    }

    bool next(Frame& frame) override {
        try {
            while (!hasEnough()) {
                if (!endedAt_ && isOver()) {
                    endedAt_ = Clock::now();
                }
                if (Clock::now() >= nextSave_) {
                    save();
                }
                if (listener_.onLive && Clock::now() >= nextLive_) {
                    tell();
                }
                const Clock::time_point asked = Clock::now();
                if (interface_.next(frame)) {
                    lastFrame_ = emptyAt_ = Clock::now();
                    ++*saved_.run.frames;
                    keep(frame);
                    return true;
                }
                emptyAt_ = asked;
                if (endedAt_) {
                    break;
                }
                interface_.wait();
            }
        } catch (const SystemError& error) {
            failure_ = error.what();
        }
        return false;
    }

    const std::vector<Port>& ports() const override { return ports_; }

    /// Not the time of day, as the frames may be on a NIC's or a tap's clock, or wait in a queue.
    Nanos silence() const override {
        return std::chrono::nanoseconds(emptyAt_ - lastFrame_).count();
    }

private:
    CaptureNotes notesToTheEnd() {
        try {
            reader_.read();
        } catch (const SpillFailed& failure) {
            failure_ = failure.what();
        }
        drops_ = interface_.drops();
        return reader_.notes();
    }

    /// With what only the watch knows of it.
    Run ended(Run run) const {
        describe(run);
        run.id = saved_.run.id;
        run.revision = saved_.run.revision;
        run.provenance.captureDrops = drops_;
        if (drops_ > 0) {
            run.notices.push_back(note("capture_drops", "The capture itself dropped " +
                                                            formatCount(drops_, "frame") +
                                                            ", which may show as loss."));
        }
        if (failure_) {
            worsen(run, RunState::partial, "capture_failed", *failure_);
        }
        return run;
    }

    bool isOver() const {
        return progress_.stopRequested() ||
               (options_.duration &&
                Clock::now() - start_ >= std::chrono::nanoseconds(*options_.duration));
    }

    /// Frames that wait in the kernel at the end are still read, but a flood never lets up.
    bool hasEnough() const {
        return (options_.frames && matched_ >= *options_.frames) ||
               (endedAt_ && Clock::now() - *endedAt_ >= longestCatchingUp);
    }

    void keep(const Frame& frame) {
        Frame ethernet = frame;
        if (!unwrapEthernet(ethernet)) {
            return;
        }
        tunnels_.takeOff(ethernet);
        if (filter_ && !filter_->accepts(ethernet)) {
            return;
        }
        ++matched_;
        if (listener_.onLive) {
            recent_.add(frame);
        }
    }

    void save() {
        reader_.updateDrafts();
        store_.save(saved_);
        nextSave_ = Clock::now() + saveInterval;
    }

    void describe(Run& run) const {
        std::tie(run.name, run.tags, run.origin, run.created) =
            std::tie(labelled_.name, labelled_.tags, labelled_.origin, labelled_.created);
        run.source = options_.interface;
        run.settings.set("", "interface", options_.interface);
        run.provenance.timestampSource =
            options_.hardwareTimestamps ? timestamp_sources::nic : timestamp_sources::host;
        if (options_.measuring.periodNs) {
            run.settings("", givenPeriodKey).before =
                fmt::format("{:.6f}", *options_.measuring.periodNs);
        }
    }

    void tell() {
        Live live{.streams = {{.name = "All frames", .seen = matched_}}};
        showRecent(recent_.measure(options_.measuring), saved_.run, live);
        listener_.onLive(live);
        nextLive_ = Clock::now() + liveInterval;
    }

    const WatchOptions& options_;
    RunStore& store_;
    const Listener& listener_;
    const Progress& progress_;
    const std::optional<Filter> filter_;
    LiveInterface interface_;
    Tunnels tunnels_;
    Run labelled_;
    RunData saved_;
    LiveReader reader_;
    Clock::time_point nextSave_;
    RecentFrames recent_;
    std::vector<Port> ports_{Port{}};
    std::int64_t matched_ = 0;
    std::int64_t drops_ = 0;
    std::optional<std::string> failure_;
    const Clock::time_point start_ = Clock::now();
    Clock::time_point nextLive_ = start_ + liveInterval;
    Clock::time_point lastFrame_ = start_;
    /// When no frame was last found waiting.
    Clock::time_point emptyAt_ = start_;
    std::optional<Clock::time_point> endedAt_;
};

} // namespace

RunData watch(const WatchOptions& options, const Run& labelled, RunStore& store,
              const Listener& listener, const Progress& progress) {
    return Watch(options, store, listener, progress).run(labelled);
}

bool hasDrafts(const Tracks& tracks) {
    return std::ranges::any_of(tracks, [](const auto& each) { return isDraft(each->info()); });
}

void finishWatch(RunData& data, const Progress& progress) {
    std::optional<double> periodNs;
    if (const auto period = data.run.settings.value("", givenPeriodKey)) {
        periodNs = parsePeriod(*period + "ns");
    }
    Tracks drafts = data.tracks;
    std::erase_if(drafts, [](const auto& each) { return !isDraft(each->info()); });
    Capture capture;
    capture.frames = data.run.frames.value_or(0);
    capture.streams = streamsOfDrafts(drafts, progress.part(0, 0.4));
    replaceDrafts(data, std::move(capture), periodNs, progress.part(0.4, 1));
}

} // namespace takt::lab
