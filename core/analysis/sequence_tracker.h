#pragma once

#include "core/model/track.h"

namespace takt {

/// Follows a stream's counter through wraps, loss, copies, reordering and restarts.
class SequenceTracker {
public:
    enum class Kind { fresh, duplicate, restart };

    struct Placement {
        Kind kind;
        /// The unwrapped counter, in frames since the first frame or the last restart.
        std::int64_t index;
    };

    /// `frameNs` is the mean time for one step of the counter. Without it no wrap can be seen,
    /// and no long jump explained.
    SequenceTracker(const Counter& counter, std::optional<double> frameNs,
                    std::int64_t framesPerCycle);

    /// `time` may be missing.
    Placement place(std::int64_t sequence, Nanos time) {
        if (!started_ || !follows(sequence, time, highestSequence_, highestTime_)) {
            return placeUnusual(sequence, time);
        }
        highestSequence_ = sequence;
        highestTime_ = time;
        return {Kind::fresh, ++highest_};
    }

    /// Places them all if each is simply the next, and otherwise none.
    bool placeIfUsual(std::span<const std::int64_t> sequences, std::span<const Nanos> times);

    std::int64_t highest() const { return highest_; }
    std::int64_t lost() const { return lost_; }
    std::int64_t duplicates() const { return duplicates_; }
    std::int64_t reordered() const { return reordered_; }
    std::int64_t restarts() const { return restarts_; }

private:
    /// Indexes from `first` up to, but not including, `end`.
    struct Hole {
        std::int64_t first;
        std::int64_t end;
    };

    /// One step on, and too soon for a whole wrap to lie between.
    bool follows(std::int64_t sequence, Nanos time, std::int64_t lastSequence,
                 Nanos lastTime) const {
        return time != missing && lastTime != missing &&
               wrappingDifference(sequence, lastSequence) == counter_.step &&
               wrappingDifference(time, lastTime) < tooSoonToWrap_;
    }
    Placement placeUnusual(std::int64_t sequence, Nanos time);
    /// In frames from the highest so far; empty for a restart.
    std::optional<std::int64_t> jumpTo(std::int64_t sequence, Nanos time) const;
    /// False if that index has been seen before.
    bool fill(std::int64_t index);

    Counter counter_;
    std::optional<double> frameNs_;
    double framesPerCycle_;
    Nanos tooSoonToWrap_ = std::numeric_limits<Nanos>::max();

    bool started_ = false;
    std::int64_t highestSequence_ = 0;
    Nanos highestTime_ = missing;
    std::int64_t highest_ = 0;
    std::int64_t lowest_ = 0;
    std::vector<Hole> holes_;

    std::int64_t lost_ = 0;
    std::int64_t duplicates_ = 0;
    std::int64_t reordered_ = 0;
    std::int64_t restarts_ = 0;
};

} // namespace takt
