#include "core/analysis/cycle_walk.h"

#include "core/analysis/period_fit.h"
#include "core/analysis/sequence_tracker.h"
#include "core/analysis/stamp_step.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace takt {
namespace {

class Walker {
public:
    Walker(CycleWalk& walk, const std::optional<Counter>& counter, const CycleShape& shape,
           Nanos pauseAfter, SampleWriter* grid)
        : walk_(walk), shape_(shape), pauseAfter_(pauseAfter), counted_(counter.has_value()),
          tracker_(counter.value_or(Counter{}), shape.frameNs, shape.framesPerCycle),
          fit_(static_cast<Nanos>(std::min(shape.cycleNs, 0x1p62))), samples_(walk.samples),
          grid_(grid) {}

    void add(const StreamFrame& frame) {
        ++frames_;
        noteInterval(frame.time);
        std::int64_t index = 0;
        if (counted_) {
            const auto placed = tracker_.place(frame.sequence, frame.counterTime);
            if (placed.kind == SequenceTracker::Kind::duplicate) {
                return;
            }
            if (placed.kind == SequenceTracker::Kind::restart) {
                startAfresh();
            }
            index = placed.index;
        }
        if (frame.time == missing) {
            // Without a counter, the interval across it would pass for a stall.
            spansUntimed_ = spansUntimed_ || !counted_;
            return;
        }
        if (!shape_.burstGap || lastKept_ == missing ||
            frame.time - lastKept_ >= *shape_.burstGap) {
            startCycle(frame.time, index);
        }
        lastKept_ = frame.time;
        ++framesInCycle_;
    }

    /// What `add` would make of each frame, if every one is a cycle that follows the last. False,
    /// with nothing changed, if not.
    bool addSteady(const StreamChunk& chunk) {
        if (shape_.burstGap || shape_.framesPerCycle != 1 || grid_ != nullptr ||
            cycleStart_ == missing || cycleStart_ != lastFrame_ || firstCycle_ || paused_ ||
            spansUntimed_ || (counted_ && cycleIndex_ != tracker_.highest())) {
            return false;
        }
        const std::span<const Nanos> times = chunk.times;
        column_.resize(times.size());
        column_[0] = wrappingDifference(times[0], cycleStart_);
        for (std::size_t row = 1; row < times.size(); ++row) {
            column_[row] = wrappingDifference(times[row], times[row - 1]);
        }
        PackedColumn intervals = pack(column_);
        const auto [shortest, longest] = intervals.extent;
        if (std::ranges::find(times, missing) != times.end() || shortest < 0 ||
            longest > pauseAfter_ ||
            (counted_ ? !tracker_.placeIfUsual(chunk.sequences, chunk.counterTimes)
                      : cyclesIn(shortest, 0) != 1 || cyclesIn(longest, 0) != 1)) {
            return false;
        }

        // Copies stay in registers.
        PeriodFit fit = fit_;
        StampStep stampStep = stampStep_;
        for (std::size_t row = 0; row < times.size(); ++row) {
            fit.add(times[row], 1);
            stampStep.add(column_[row]);
        }
        fit_ = fit;
        stampStep_ = stampStep;
        longest_ = std::max(longest_, longest);
        walk_.longestUnpaused = std::max(walk_.longestUnpaused, longest);
        cycleStart_ = lastKept_ = lastFrame_ = times.back();
        cycleIndex_ = counted_ ? tracker_.highest() : 0;
        std::iota(column_.begin(), column_.end(), frames_ + 1);
        frames_ = column_.back();
        samples_.finish();
        Chunk packed(3);
        packed[Samples::time] = pack(times);
        packed[Samples::frame] = pack(column_);
        packed[Samples::value] = std::move(intervals);
        walk_.samples.track.append(std::move(packed));
        return true;
    }

    void finish() {
        samples_.finish();
        fit_.endSegment();
        Summary& summary = walk_.summary;
        summary.frames = frames_;
        summary.framesPerCycle = shape_.framesPerCycle;
        summary.fittedPeriodNs = fit_.period();
        summary.pauses = pauses_;
        summary.resolution = stampStep_.step();
        if (longest_ != missing) {
            summary.longestInterval = longest_;
        }
        if (counted_) {
            summary.lost = tracker_.lost();
            summary.duplicates = tracker_.duplicates();
            summary.reordered = tracker_.reordered();
            summary.restarts = tracker_.restarts();
        }
    }

private:
    /// The figures that take every frame, whatever its counter says.
    void noteInterval(Nanos time) {
        const Nanos previous = std::exchange(lastFrame_, time);
        if (time == missing || previous == missing) {
            if (time != missing && !std::exchange(timed_, true)) {
                walk_.samples.start = time;
            }
            return;
        }
        const Nanos interval = time - previous;
        longest_ = std::max(longest_, interval);
        stampStep_.add(interval);
        walk_.stepsBack += interval < 0 ? 1 : 0;
        if (interval > pauseAfter_) {
            ++pauses_;
            paused_ = true;
            walk_.shortestPause = std::min(walk_.shortestPause, interval);
        } else {
            walk_.longestUnpaused = std::max(walk_.longestUnpaused, interval);
        }
    }

    void startAfresh() {
        fit_.endSegment();
        cycleStart_ = lastKept_ = missing;
    }

    void startCycle(Nanos time, std::int64_t index) {
        // No gap was seen before the first burst, so only its size shows that it is whole.
        const bool afterPartialBurst = firstCycle_ && framesInCycle_ < shape_.framesPerCycle;
        firstCycle_ = cycleStart_ == missing;
        if (firstCycle_ || afterPartialBurst) {
            fit(time, 0, true);
        } else {
            endInterval(time, index - cycleIndex_);
        }
        cycleStart_ = time;
        cycleIndex_ = index;
        framesInCycle_ = 0;
        paused_ = spansUntimed_ = false;
    }

    void endInterval(Nanos time, std::int64_t advance) {
        const Nanos interval = time - cycleStart_;
        const bool oneCycle = counted_ && advance == shape_.framesPerCycle;
        if (oneCycle || (!counted_ && !spansUntimed_)) {
            samples_.add(time, frames_, interval);
        }
        fit(time, oneCycle ? 1 : cyclesIn(interval, advance), paused_);
    }

    void fit(Nanos time, double cycles, bool afresh) {
        if (afresh) {
            fit_.endSegment();
        }
        fit_.add(time, cycles);
        if (grid_ != nullptr) {
            grid_->add(time, afresh ? -frames_ : frames_, afresh ? 0 : std::llround(cycles));
        }
    }

    double cyclesIn(Nanos interval, std::int64_t advance) const {
        if (counted_ && advance % shape_.framesPerCycle == 0) {
            const std::int64_t cycles = advance / shape_.framesPerCycle;
            return static_cast<double>(cycles);
        }
        const double cycles = static_cast<double>(interval) / shape_.cycleNs;
        return cycles >= 0.5 && cycles < 1.5 ? 1 : std::round(cycles);
    }

    CycleWalk& walk_;
    const CycleShape shape_;
    const Nanos pauseAfter_;
    const bool counted_;
    SequenceTracker tracker_;
    PeriodFit fit_;
    StampStep stampStep_;
    SampleWriter samples_;
    SampleWriter* grid_;
    std::vector<std::int64_t> column_;

    std::int64_t frames_ = 0;
    std::int64_t pauses_ = 0;
    Nanos longest_ = missing;
    bool timed_ = false;
    Nanos lastFrame_ = missing;
    Nanos lastKept_ = missing;

    Nanos cycleStart_ = missing;
    std::int64_t cycleIndex_ = 0;
    std::int64_t framesInCycle_ = 0;
    bool firstCycle_ = false;
    bool paused_ = false;
    bool spansUntimed_ = false;
};

} // namespace

CycleWalk walkCycles(const StreamFrames& frames, const CycleShape& shape, Nanos pauseAfter,
                     const Progress& progress, SampleWriter* grid) {
    CycleWalk walk;
    Walker walker(walk, frames.counter(), shape, pauseAfter, grid);
    frames.forEachChunk(0, frames.track().chunkCount(), progress, [&](const StreamChunk& chunk) {
        if (!walker.addSteady(chunk)) {
            for (std::size_t row = 0; row < chunk.times.size(); ++row) {
                walker.add(chunk[row]);
            }
        }
    });
    walker.finish();
    return walk;
}

} // namespace takt
