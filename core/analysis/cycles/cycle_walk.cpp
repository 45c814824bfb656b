#include "core/analysis/cycles/cycle_walk.h"

#include "core/analysis/cycles/grid_fit.h"
#include "core/analysis/cycles/sequence_tracker.h"
#include "core/analysis/samples/resolution_finder.h"
#include "core/model/vectorised.h"

#include <cmath>
#include <utility>

namespace takt {
namespace {

using Kind = SequenceTracker::Kind;

/// So far that nothing real is further, and near enough to subtract from any interval.
Nanos wholeNanos(double ns) {
    return std::llround(std::clamp(ns, -0x1p61, 0x1p61));
}

Pace paceOf(const StreamFrames& frames, const CycleShape& shape) {
    // A probe's own records never skip a number unless the frame was lost.
    const bool steady =
        (shape.regular || shape.disturbed) && shape.even && !frames.track().info().sender;
    return {shape.frameNs, shape.framesPerCycle,
            steady ? std::optional(frames.hasIntendedTimes() ? 0 : shape.slipNs) : std::nullopt};
}

/// Between successive times.
TAKT_VECTORISED Extent extentOfIntervals(Nanos before, std::span<const Nanos> times) {
    Extent intervals{times[0] - before, times[0] - before};
    for (std::size_t row = 1; row < times.size(); ++row) {
        const Nanos interval = times[row] - times[row - 1];
        intervals.min = interval < intervals.min ? interval : intervals.min;
        intervals.max = interval > intervals.max ? interval : intervals.max;
    }
    return intervals;
}

class Walker {
public:
    Walker(CycleWalk& walk, const StreamFrames& frames, const CycleShape& shape,
           const Periods& periods, SampleWriter* grid)
        : walk_(walk), shape_(shape), periods_(periods), pauseAfter_(periods.pauseAfter()),
          counted_(frames.counter().has_value()),
          tracker_(frames.counter().value_or(Counter{}), paceOf(frames, shape)), fit_(shape, grid),
          samples_(walk.samples), steady_(steadyIntervals()) {}

    void add(const StreamChunk& chunk, std::size_t row) {
        const Nanos time = chunk.times[row];
        ++frames_;
        noteInterval(time);
        if (counted_ && !follow(chunk, row)) {
            return;
        }
        if (time == missing) {
            ++absent_;
            return;
        }
        if (!shape_.burstGap || lastKept_ == missing || time - lastKept_ >= *shape_.burstGap) {
            startCycle(time);
        }
        lastKept_ = time;
        longestBurst_ = std::max(longestBurst_, time - cycle_.time);
        if (++framesInCycle_ <= shape_.framesPerCycle) {
            longestUsualBurst_ = std::max(longestUsualBurst_, time - cycle_.time);
        }
    }

    /// What `add` would make of the frames from this row on, as far as each is a cycle that simply
    /// follows the last. Returns the first row that is not.
    [[gnu::noinline]] std::size_t addSteady(const StreamChunk& chunk, std::size_t first) {
        if (steady_.empty() || cycle_.time == missing || cycle_.time != walk_.last || absent_ > 0 ||
            !fit_.isOnGrid() || (counted_ && cycle_.index != tracker_.highest())) {
            return first;
        }
        auto isSteady = [last = cycle_.time, times = chunk.times,
                         steady = steady_](std::size_t row) mutable {
            if (row == times.size()) {
                return false;
            }
            const Nanos interval = wrappingDifference(times[row], std::exchange(last, times[row]));
            return last != missing && interval >= steady.min && interval <= steady.max;
        };
        std::size_t end = counted_ ? tracker_.placeUsual(chunk, first, isSteady) : first;
        while (!counted_ && isSteady(end)) {
            ++end;
        }
        if (end > first) {
            takeSteady(chunk.times.subspan(first, end - first));
        }
        return end;
    }

    void finish() {
        samples_.finish();
        walk_.samples.breaks = breaks_.finish();
        Summary& summary = walk_.summary;
        CycleSummary& cycles = summary.cycles.emplace();
        summary.frames = frames_;
        cycles.framesPerCycle = shape_.framesPerCycle;
        cycles.fittedPeriodNs = fit_.finish();
        cycles.pauses = pauses_;
        summary.resolution = resolution_.step();
        if (longest_ != missing) {
            cycles.longestInterval = longest_;
        }
        if (shape_.burstGap) {
            cycles.longestBurst = longestBurst_;
        }
        if (shape_.burstGap && shape_.even) {
            cycles.burstOverrun =
                std::max<Nanos>(longestUsualBurst_ - wholeNanos(shape_.burstNs), 0);
        }
        if (counted_) {
            summary.lost = tracker_.lost();
            summary.duplicates = tracker_.duplicates();
            summary.reordered = tracker_.reordered();
            cycles.restarts = tracker_.restarts();
            walk_.stuckFrames = tracker_.stuck();
            walk_.counterIsClock = tracker_.isClock();
        } else {
            cycles.gaps = gaps_;
        }
    }

private:
    /// The first frame of a cycle.
    struct Start {
        Nanos time = missing;
        std::int64_t index = 0;
    };

    /// Those that are plainly one cycle: no gap, pause or slip.
    Extent steadyIntervals() const {
        const auto isPlain = [&](Nanos interval) {
            return interval >= 0 && interval <= pauseAfter_ && fit_.keepsToGrid(interval) &&
                   !isGap(interval) && (counted_ || cyclesByTime(interval) == 1);
        };
        const Nanos usual = wholeNanos(shape_.cycleNs);
        if (shape_.burstGap || !isPlain(usual)) {
            return {};
        }
        const auto furthest = [&](Nanos direction) {
            Nanos found = usual;
            for (Nanos stride = Nanos{1} << 60; stride > 0; stride /= 2) {
                found += isPlain(found + direction * stride) ? direction * stride : 0;
            }
            return found;
        };
        return {furthest(-1), furthest(1)};
    }

    void takeSteady(std::span<const Nanos> times) {
        const Extent intervals = extentOfIntervals(cycle_.time, times);
        const auto timeBefore = [&](std::size_t row) {
            return row > 0 ? times[row - 1] : cycle_.time;
        };
        for (std::size_t row = 0; row < times.size() && !resolution_.isFinest(); ++row) {
            resolution_.add(times[row] - timeBefore(row));
        }
        if (resolution_.isFinest()) {
            resolution_.add(intervals.min);
        }
        for (std::size_t row = 0; intervals.max > longest_; ++row) {
            if (times[row] - timeBefore(row) == intervals.max) {
                longest_ = intervals.max;
                walk_.beforeLongest = timeBefore(row);
            }
        }
        fit_.addSteady(times);
        samples_.addIntervals(cycle_.time, times, frames_ + 1);
        walk_.longestUnpaused = std::max(walk_.longestUnpaused, intervals.max);
        walk_.longestCycle = std::max(walk_.longestCycle, intervals.max);
        lastKept_ = walk_.last = times.back();
        cycle_ = {times.back(), tracker_.highest()};
        firstCycle_ = false;
        frames_ += std::ssize(times);
    }

    /// The statistics that take every frame, whatever its counter says.
    void noteInterval(Nanos time) {
        if (time == missing) {
            return;
        }
        const Nanos previous = std::exchange(walk_.last, time);
        if (previous == missing) {
            walk_.samples.start = time;
            return;
        }
        const Nanos interval = time - previous;
        if (interval > longest_) {
            longest_ = interval;
            walk_.beforeLongest = previous;
        }
        resolution_.add(interval);
        walk_.stepsBack += interval < 0 ? 1 : 0;
        if (interval > pauseAfter_) {
            ++pauses_;
            breaks_.add({EventKind::pause, time, frames_, interval}, tracker_.highest());
            walk_.shortestPause = std::min(walk_.shortestPause, interval);
        } else {
            walk_.longestUnpaused = std::max(walk_.longestUnpaused, interval);
        }
    }

    /// False if the frame is no part of the latest cycle.
    bool follow(const StreamChunk& chunk, std::size_t row) {
        const std::int64_t highest = tracker_.highest();
        const auto [kind, index] = tracker_.place(chunk, row);
        const Nanos time = chunk.times[row];
        noteBreak(kind, index, highest, time);
        if (kind == Kind::next) {
            absent_ += std::max<std::int64_t>(index - highest - 1, 0);
            if (index > highest + 1 && cycle_.time != missing) {
                beforeHoles_.push_back(cycle_);
                if (beforeHoles_.size() > Holes::mostRemembered) {
                    beforeHoles_.pop_front();
                }
            }
            if (walk_.firstStuck == missing && tracker_.stuck() > 0) {
                walk_.firstStuck = time;
            }
        } else if (kind == Kind::restart) {
            walk_.firstRestart = walk_.firstRestart == missing ? time : walk_.firstRestart;
            beforeHoles_.clear();
            restarted_ = true;
        } else if (kind == Kind::overtaken && time != missing && cycle_.time != missing) {
            addLateness(time, index);
        }
        return kind == Kind::next || kind == Kind::restart;
    }

    void noteBreak(Kind kind, std::int64_t index, std::int64_t highestBefore, Nanos time) {
        // A frame without a time stands where the last one did.
        const Nanos at = time != missing ? time : walk_.last;
        if (at == missing) {
            return;
        }
        const Nanos interval = lastKept_ != missing ? at - lastKept_ : 0;
        if (kind == Kind::next && index > highestBefore + 1) {
            breaks_.add({EventKind::loss, at, frames_, interval, index - highestBefore - 1}, index);
        } else if (kind == Kind::overtaken) {
            breaks_.takeBack(index);
        } else if (kind == Kind::restart) {
            breaks_.settle();
            breaks_.add({EventKind::restart, at, frames_, interval}, index);
        }
    }

    /// Against the last cycle before it, which whatever held it back has not touched.
    void addLateness(Nanos time, std::int64_t index) {
        const auto after = std::ranges::upper_bound(beforeHoles_, index, {}, &Start::index);
        const Start& known = after == beforeHoles_.begin() ? cycle_ : after[-1];
        const auto cycles = static_cast<double>(cycleOf(index) - cycleOf(known.index));
        const auto places = static_cast<double>(placeOf(index) - placeOf(known.index));
        const double due = cycles * periods_.fittedNs + places * shape_.spacingNs;
        addSample(time, time - known.time, due - periods_.nominalNs);
    }

    void addSample(Nanos time, Nanos interval, double lessNs) {
        walk_.usedPeriods = walk_.usedPeriods || lessNs != 0;
        samples_.add(time, frames_,
                     lessNs == 0 ? interval : wrappingDifference(interval, wholeNanos(lessNs)));
    }

    void startCycle(Nanos time) {
        const Start start{time, tracker_.highest()};
        if (cycle_.time == missing) {
            phase_ = start.index;
            fit_.add(time, frames_, 0);
        } else {
            endInterval(start);
        }
        firstCycle_ = cycle_.time == missing;
        cycle_ = start;
        framesInCycle_ = absent_ = 0;
        restarted_ = false;
    }

    void endInterval(const Start& next) {
        const Nanos interval = next.time - cycle_.time;
        const double byTime = cyclesByTime(interval);
        const bool small = framesInCycle_ + absent_ < shape_.framesPerCycle;
        // No gap was seen before the first burst, so only its size shows that it is whole.
        const bool afterPartial = firstCycle_ && small;
        if (afterPartial || restarted_ || (absent_ == 0 && byTime == 1)) {
            phase_ = next.index;
        }
        const bool byCounter = counted_ && shape_.even && !restarted_ && !afterPartial;
        const double cycles =
            byCounter ? static_cast<double>(cycleOf(next.index) - cycleOf(cycle_.index)) : byTime;
        // A burst whose first frames were lost began before it was seen.
        const std::int64_t place = byCounter ? placeOf(next.index) : 0;
        const double unseenNs =
            place <= absent_ ? static_cast<double>(place) * shape_.spacingNs : 0;
        const double shiftNs = unseenNs - std::exchange(unseenNs_, unseenNs);
        if (!afterPartial || !lostStartExplains(interval)) {
            addSample(next.time, interval, lostCycles(cycles) * periods_.fittedNs + shiftNs);
        }
        walk_.longestCycle = std::max(walk_.longestCycle, interval);
        if (isGap(interval)) {
            noteGap(next, interval);
        }
        gaps_ += small && !firstCycle_ ? shape_.framesPerCycle - framesInCycle_ - absent_ : 0;
        fit_.add(next.time, frames_, afterPartial ? 0 : cycles);
    }

    void noteGap(const Start& next, Nanos interval) {
        const double spanned = std::round(static_cast<double>(interval) / shape_.cycleNs);
        const std::int64_t cycles =
            std::max<std::int64_t>(std::llround(std::min(spanned - 1, 0x1p30)) - absent_, 1);
        gaps_ += cycles * shape_.framesPerCycle;
        // A pause has a break of its own.
        if (interval <= pauseAfter_) {
            breaks_.add({EventKind::gap, next.time, frames_, interval, cycles}, next.index);
        }
    }

    /// It can only shorten the interval, and by no more than the longest of bursts lasts.
    bool lostStartExplains(Nanos interval) const {
        const double off = static_cast<double>(interval) - shape_.cycleNs;
        const auto frames = static_cast<double>(shape_.framesPerCycle * (shape_.even ? 1 : 4));
        return off <= shape_.slipNs && -off <= frames * shape_.spacingNs + shape_.slipNs;
    }

    /// Of so many cycles from the last to this one, those of which no frame was seen.
    double lostCycles(double cycles) const {
        if (absent_ == 0 || restarted_) {
            return 0;
        }
        // A burst of any size may have been lost, if they are uneven.
        const std::int64_t most = shape_.even ? absent_ / shape_.framesPerCycle : absent_;
        return std::clamp(cycles - 1, 0.0, static_cast<double>(most));
    }

    bool isGap(Nanos interval) const {
        return static_cast<double>(interval) / shape_.cycleNs >= 1.5 + static_cast<double>(absent_);
    }
    double cyclesByTime(Nanos interval) const {
        return shape_.cyclesIn(static_cast<double>(interval));
    }

    /// In its burst.
    std::int64_t placeOf(std::int64_t index) const {
        const std::int64_t size = shape_.framesPerCycle;
        return size == 1 ? 0 : ((index - phase_) % size + size) % size;
    }
    std::int64_t cycleOf(std::int64_t index) const {
        return shape_.framesPerCycle == 1
                   ? index
                   : (index - phase_ - placeOf(index)) / shape_.framesPerCycle;
    }

    CycleWalk& walk_;
    const CycleShape shape_;
    const Periods periods_;
    const Nanos pauseAfter_;
    const bool counted_;
    SequenceTracker tracker_;
    GridFit fit_;
    ResolutionFinder resolution_;
    SampleWriter samples_;
    BreakLog breaks_;

    std::int64_t frames_ = 0;
    std::int64_t pauses_ = 0;
    std::int64_t gaps_ = 0;
    Nanos longest_ = missing;
    Nanos longestBurst_ = 0;
    Nanos longestUsualBurst_ = 0;
    Nanos lastKept_ = missing;

    Start cycle_;
    std::deque<Start> beforeHoles_;
    /// The index of some burst's first frame.
    std::int64_t phase_ = 0;
    bool firstCycle_ = false;
    double unseenNs_ = 0;
    // Since the latest cycle began. An absent frame was lost, or has no time.
    std::int64_t framesInCycle_ = 0;
    std::int64_t absent_ = 0;
    bool restarted_ = false;

    /// Last, as it follows from the others.
    const Extent steady_;
};

} // namespace

CycleWalk walkCycles(const StreamFrames& frames, const CycleShape& shape, const Periods& periods,
                     const Progress& progress, SampleWriter* grid) {
    CycleWalk walk;
    Walker walker(walk, frames, shape, periods, grid);
    frames.forEachChunk(0, frames.track().chunkCount(), progress, [&](const StreamChunk& chunk) {
        for (std::size_t row = 0; row < chunk.times.size();) {
            if (const std::size_t end = walker.addSteady(chunk, row); end > row) {
                row = end;
            } else {
                walker.add(chunk, row++);
            }
        }
    });
    walker.finish();
    return walk;
}

} // namespace takt
