#include "core/analysis/sequence_tracker.h"

#include <cmath>

namespace takt {
namespace {

constexpr double longestUnexplainedCycles = 100;
// Time explains a jump if the two agree to within what queueing and drift can account for.
constexpr double slackCycles = 50;
constexpr double slackShare = 0.01;
// No real stream loses this many frames at once, and sums of such jumps cannot overflow.
constexpr double longestJump = 0x1p40;

} // namespace

SequenceTracker::SequenceTracker(const Counter& counter, std::optional<double> frameNs,
                                 std::int64_t framesPerCycle)
    : counter_(counter), frameNs_(frameNs), framesPerCycle_(static_cast<double>(framesPerCycle)) {
    if (counter.modulus && frameNs) {
        const double framesPerWrap =
            static_cast<double>(*counter.modulus) / static_cast<double>(counter.step);
        tooSoonToWrap_ = static_cast<Nanos>(std::min(*frameNs * framesPerWrap / 2, 0x1p62));
    }
}

std::optional<std::int64_t> SequenceTracker::jumpTo(std::int64_t sequence, Nanos time) const {
    const auto step = static_cast<double>(counter_.step);
    const double shortest =
        static_cast<double>(shortestMove(highestSequence_, sequence, counter_.modulus)) / step;
    // Away from zero, so that only an equal value is a duplicate.
    const auto whole = [](double frames) {
        return std::abs(frames) < 1 && frames != 0 ? (frames < 0 ? -1 : 1) : std::llround(frames);
    };

    if (frameNs_ && time != missing && highestTime_ != missing) {
        const double expected = static_cast<double>(time - highestTime_) / *frameNs_;
        double jump = shortest;
        if (counter_.modulus) {
            const double framesPerWrap = static_cast<double>(*counter_.modulus) / step;
            jump += framesPerWrap * std::round((expected - shortest) / framesPerWrap);
        }
        const double slack = slackCycles * framesPerCycle_ + slackShare * std::abs(expected);
        if (std::abs(jump - expected) <= slack && std::abs(jump) < longestJump) {
            return whole(jump);
        }
    }
    if (std::abs(shortest) <= longestUnexplainedCycles * framesPerCycle_) {
        return whole(shortest);
    }
    return std::nullopt;
}

SequenceTracker::Placement SequenceTracker::placeUnusual(std::int64_t sequence, Nanos time) {
    const std::optional<std::int64_t> jump = started_ ? jumpTo(sequence, time) : std::nullopt;
    if (!jump) {
        const Kind kind = started_ ? Kind::restart : Kind::fresh;
        restarts_ += started_ ? 1 : 0;
        started_ = true;
        highestSequence_ = sequence;
        highestTime_ = time;
        highest_ = lowest_ = 0;
        holes_.clear();
        return {kind, 0};
    }

    const std::int64_t index = highest_ + *jump;
    if (*jump > 0) {
        if (*jump > 1) {
            holes_.push_back({highest_ + 1, index});
            lost_ += *jump - 1;
        }
        highestSequence_ = sequence;
        highestTime_ = time;
        highest_ = index;
    } else if (fill(index)) {
        ++reordered_;
    } else {
        ++duplicates_;
        return {Kind::duplicate, index};
    }
    return {Kind::fresh, index};
}

bool SequenceTracker::placeIfUsual(std::span<const std::int64_t> sequences,
                                   std::span<const Nanos> times) {
    std::int64_t sequence = highestSequence_;
    Nanos time = highestTime_;
    if (!started_) {
        return false;
    }
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (!follows(sequences[row], times[row], sequence, time)) {
            return false;
        }
        sequence = sequences[row];
        time = times[row];
    }
    highestSequence_ = sequence;
    highestTime_ = time;
    highest_ += std::ssize(times);
    return true;
}

bool SequenceTracker::fill(std::int64_t index) {
    if (index < lowest_) {
        if (index + 1 < lowest_) {
            holes_.insert(holes_.begin(), {index + 1, lowest_});
            lost_ += lowest_ - index - 1;
        }
        lowest_ = index;
        return true;
    }
    const auto hole = std::partition_point(holes_.begin(), holes_.end(),
                                           [&](const Hole& each) { return each.end <= index; });
    if (hole == holes_.end() || index < hole->first) {
        return false;
    }
    --lost_;
    const Hole before{hole->first, index};
    const Hole after{index + 1, hole->end};
    auto at = holes_.erase(hole);
    for (const Hole& part : {after, before}) {
        if (part.first < part.end) {
            at = holes_.insert(at, part);
        }
    }
    return true;
}

} // namespace takt
