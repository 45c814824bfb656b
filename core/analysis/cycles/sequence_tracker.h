#pragma once

#include "core/analysis/cycles/holes.h"
#include "core/analysis/cycles/stream_frames.h"

namespace takt {

/// How fast a counter should advance, so that time can say what a jump of it was.
struct Pace {
    /// The mean time for one step. Without it no wrap can be seen, and no long jump explained.
    std::optional<double> frameNs;
    std::int64_t framesPerCycle = 1;
    /// How much too soon a frame may come by jitter alone. Empty if frames come at any time.
    std::optional<double> jitterNs;
};

/// Follows a stream's counter through wraps, loss, copies, reordering and restarts.
class SequenceTracker {
public:
    enum class Kind { next, overtaken, duplicate, restart };

    struct Placement {
        Kind kind;
        /// The unwrapped counter, in frames since the first frame or the last restart.
        std::int64_t index;
    };

    SequenceTracker(const Counter& counter, const Pace& pace);

    Placement place(const StreamChunk& chunk, std::size_t row) {
        const StreamFrame frame = chunk[row];
        if (!started_ || !head_.takeNext(frame, usual_)) {
            return placeUnusual(chunk, row);
        }
        return {Kind::next, head_.index};
    }

    /// Places the rows from this one on, as far as each is simply the next and is `wanted(row)`.
    /// Returns the first that is not.
    template <typename Wanted>
    std::size_t placeUsual(const StreamChunk chunk, std::size_t row, Wanted wanted) {
        // Copies stay in registers.
        Head head = head_;
        const Usual usual = usual_;
        while (started_ && wanted(row) && head.takeNext(chunk[row], usual)) {
            ++row;
        }
        head_ = head;
        return row;
    }

    std::int64_t highest() const { return head_.index; }
    std::int64_t lost() const { return holes_.size(); }
    std::int64_t duplicates() const { return duplicates_; }
    std::int64_t reordered() const { return reordered_; }
    std::int64_t restarts() const { return restarts_; }
    /// Frames that went on at their period with one value.
    std::int64_t stuck() const { return stuck_; }
    /// It kept pace with time by a step of no whole number of frames.
    bool isClock() const { return isClock_; }

private:
    struct Usual {
        std::int64_t step = 1;
        double frameNs = 0;
        Nanos tooSoonToWrap = std::numeric_limits<Nanos>::max();
    };

    /// The frame with the highest value so far.
    struct Head {
        std::int64_t sequence = 0;
        Nanos time = missing;
        std::int64_t index = 0;
        /// How far it is behind the counter's pace, and the least that any has been.
        double behindNs = 0;
        double leastBehindNs = 0;

        /// How late it is against the earliest that frames have been. Later ones may make that up.
        double lagNs() const { return behindNs - leastBehindNs; }
        Head followedBy(const StreamFrame& frame, std::int64_t frames, double laterNs) const {
            const double behind = behindNs + laterNs;
            return {frame.sequence, frame.counterTime, index + frames, behind,
                    std::min(leastBehindNs, behind)};
        }

        /// If it is one step on, and too soon for a whole wrap to lie between.
        bool takeNext(const StreamFrame& frame, const Usual& usual) {
            const Nanos elapsed = wrappingDifference(frame.counterTime, time);
            if (frame.counterTime == missing || time == missing ||
                wrappingDifference(frame.sequence, sequence) != usual.step ||
                elapsed >= usual.tooSoonToWrap) {
                return false;
            }
            *this = followedBy(frame, 1, static_cast<double>(elapsed) - usual.frameNs);
            return true;
        }
    };

    Placement placeUnusual(const StreamChunk& chunk, std::size_t row);
    Placement placeAhead(const StreamChunk& chunk, std::size_t row, std::int64_t frames);
    Placement placeBehind(const StreamChunk& chunk, std::size_t row, std::int64_t frames);
    Placement advance(const StreamFrame& frame, std::int64_t frames);
    Placement restart(const StreamFrame& frame);

    /// In frames.
    std::optional<double> elapsedUntil(const StreamFrame& frame) const;
    std::int64_t stepsBetween(std::int64_t from, std::int64_t to) const;
    std::optional<std::int64_t> jumpAcrossWraps(const StreamFrame& frame, std::int64_t move) const;
    bool timeExplains(const StreamFrame& frame, std::int64_t frames) const;
    bool overtakenFollow(const StreamChunk& chunk, std::size_t row) const;
    bool sticks(const StreamChunk& chunk, std::size_t row) const;
    bool startsAgain(const StreamChunk& chunk, std::size_t row, std::int64_t back) const;

    Counter counter_;
    Pace pace_;
    Usual usual_;
    /// How many of the following frames are asked.
    std::size_t window_;
    /// The longest jump that needs no close agreement with time.
    std::int64_t nearby_;

    bool started_ = false;
    Head head_;
    std::int64_t lowest_ = 0;
    std::optional<std::int64_t> stuckAt_;
    Holes holes_;

    std::int64_t duplicates_ = 0;
    std::int64_t reordered_ = 0;
    std::int64_t restarts_ = 0;
    std::int64_t stuck_ = 0;
    bool isClock_ = false;
};

} // namespace takt
