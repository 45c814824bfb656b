#include "core/analysis/cycles/sequence_tracker.h"

#include <algorithm>
#include <cmath>

namespace takt {
namespace {

constexpr std::int64_t nearbyCycles = 100;
// After a long loss, the next frame may be this late by queueing and drift.
constexpr double slackCycles = 50;
constexpr double slackShare = 0.01;
// Whole wraps are invisible, so time must bear them out closely, or a stall would pass for them.
constexpr double wrapShare = 0.001;
// No real stream loses this many frames at once, and sums of such jumps cannot overflow.
constexpr double longestJump = 0x1p40;
// Of a cycle. At the end of a stream, a copy that is later than this is taken for a cycle.
constexpr double endSlack = 0.75;
constexpr std::int64_t fewestAsked = 8;
constexpr std::int64_t mostWrapsOvertaken = 64;

} // namespace

SequenceTracker::SequenceTracker(const Counter& counter, const Pace& pace)
    : counter_(counter), pace_(pace), usual_{counter.step, pace.frameNs.value_or(0)},
      window_(static_cast<std::size_t>(
          std::clamp<std::int64_t>(3 * pace.framesPerCycle, fewestAsked, chunkRows))),
      nearby_(nearbyCycles * pace.framesPerCycle) {
    if (counter.modulus && pace.frameNs) {
        const double framesPerWrap =
            static_cast<double>(*counter.modulus) / static_cast<double>(counter.step);
        usual_.tooSoonToWrap =
            static_cast<Nanos>(std::clamp(*pace.frameNs * framesPerWrap / 2, 0.0, 0x1p62));
    }
}

SequenceTracker::Placement SequenceTracker::placeUnusual(const StreamChunk& chunk,
                                                         std::size_t row) {
    const StreamFrame frame = chunk[row];
    if (!started_) {
        started_ = true;
        head_ = {frame.sequence, frame.counterTime};
        return {Kind::next, 0};
    }
    const std::int64_t move = shortestMove(head_.sequence, frame.sequence, counter_.modulus);
    if (stuckAt_ == head_.index || (move == 0 && sticks(chunk, row))) {
        // Whatever value it goes on from, only time tells of these frames.
        holes_.seal();
        lowest_ = head_.index + 1;
        if (move == 0) {
            ++stuck_;
            stuckAt_ = lowest_;
        }
        return advance(frame, 1);
    }
    if (const std::optional<std::int64_t> jump = jumpAcrossWraps(frame, move)) {
        return advance(frame, *jump);
    }
    const double steps = static_cast<double>(move) / static_cast<double>(counter_.step);
    if (std::abs(steps) >= longestJump) {
        return restart(frame);
    }
    if (move % counter_.step != 0) {
        const std::optional<double> elapsed = elapsedUntil(frame);
        if (steps < 0 || std::abs(steps - elapsed.value_or(steps)) > 0.5) {
            return restart(frame);
        }
        isClock_ = true;
        return advance(frame, 1);
    }
    const std::int64_t frames = move / counter_.step;
    return frames > 0 ? placeAhead(chunk, row, frames) : placeBehind(chunk, row, -frames);
}

SequenceTracker::Placement SequenceTracker::placeAhead(const StreamChunk& chunk, std::size_t row,
                                                       std::int64_t frames) {
    const StreamFrame frame = chunk[row];
    if (frames == 1 || timeExplains(frame, frames)) {
        return advance(frame, frames);
    }
    bool passedOverFollow = false;
    for (std::size_t ahead = 1; ahead <= window_; ++ahead) {
        if (const std::optional<StreamFrame> later = chunk.reach(row + ahead)) {
            const std::int64_t steps = stepsBetween(head_.sequence, later->sequence);
            passedOverFollow = passedOverFollow || (steps > 0 && steps < frames);
        }
    }
    if (!passedOverFollow) {
        return restart(frame);
    }
    // A frame that is over half a wrap late looks early.
    const std::int64_t wrap = counter_.modulus.value_or(0) / counter_.step;
    for (std::int64_t wraps = 1; wraps <= mostWrapsOvertaken && wrap > 0 && wrap < (1LL << 40);
         ++wraps) {
        if (const std::int64_t index = head_.index + frames - wraps * wrap; holes_.fill(index)) {
            ++reordered_;
            return {Kind::overtaken, index};
        }
    }
    return frames <= nearby_ || overtakenFollow(chunk, row) ? advance(frame, frames)
                                                            : restart(frame);
}

SequenceTracker::Placement SequenceTracker::placeBehind(const StreamChunk& chunk, std::size_t row,
                                                        std::int64_t frames) {
    const std::int64_t index = head_.index - frames;
    if (index < lowest_ - nearby_ || (frames > 0 && startsAgain(chunk, row, frames))) {
        return restart(chunk[row]);
    }
    if (index < lowest_) {
        holes_.open(index + 1, lowest_);
        lowest_ = index;
    } else if (!holes_.fill(index) && !holes_.isForgotten(index)) {
        ++duplicates_;
        return {Kind::duplicate, index};
    }
    ++reordered_;
    return {Kind::overtaken, index};
}

SequenceTracker::Placement SequenceTracker::advance(const StreamFrame& frame, std::int64_t frames) {
    holes_.open(head_.index + 1, head_.index + frames);
    const auto steps = static_cast<double>(frames);
    const double later = (elapsedUntil(frame).value_or(steps) - steps) * usual_.frameNs;
    head_ = head_.followedBy(frame, frames, later);
    return {Kind::next, head_.index};
}

SequenceTracker::Placement SequenceTracker::restart(const StreamFrame& frame) {
    ++restarts_;
    head_ = {frame.sequence, frame.counterTime};
    lowest_ = 0;
    stuckAt_.reset();
    holes_.seal();
    return {Kind::restart, 0};
}

std::optional<double> SequenceTracker::elapsedUntil(const StreamFrame& frame) const {
    if (!pace_.frameNs || frame.counterTime == missing || head_.time == missing) {
        return std::nullopt;
    }
    return static_cast<double>(wrappingDifference(frame.counterTime, head_.time)) / *pace_.frameNs;
}

std::int64_t SequenceTracker::stepsBetween(std::int64_t from, std::int64_t to) const {
    return shortestMove(from, to, counter_.modulus) / counter_.step;
}

std::optional<std::int64_t> SequenceTracker::jumpAcrossWraps(const StreamFrame& frame,
                                                             std::int64_t move) const {
    const std::optional<double> elapsed = elapsedUntil(frame);
    if (!counter_.modulus || !elapsed) {
        return std::nullopt;
    }
    const auto step = static_cast<double>(counter_.step);
    const double wrap = static_cast<double>(*counter_.modulus) / step;
    const double shortest = static_cast<double>(move) / step;
    const double wraps = std::round((*elapsed - shortest) / wrap);
    const double jump = shortest + wraps * wrap;
    const auto cycle = static_cast<double>(pace_.framesPerCycle);
    // Within a burst, frames are up to a cycle from where the mean pace has them.
    double slack = cycle / 2 + (cycle - 1) + wrapShare * *elapsed;
    if (jump < wrap) {
        // The counter shows all of this jump, though the other way round is shorter.
        slack += pace_.jitterNs.value_or(0) / *pace_.frameNs;
    }
    const bool whole = std::abs(jump - std::round(jump)) * step < 0.5;
    return wraps >= 1 && whole && jump >= 1 && jump < longestJump &&
                   std::abs(jump - *elapsed) <= slack
               ? std::optional<std::int64_t>(std::llround(jump))
               : std::nullopt;
}

bool SequenceTracker::timeExplains(const StreamFrame& frame, std::int64_t frames) const {
    const std::optional<double> elapsed = elapsedUntil(frame);
    if (!elapsed) {
        return frames <= nearby_;
    }
    const auto jump = static_cast<double>(frames);
    const auto cycle = static_cast<double>(pace_.framesPerCycle);
    // Nothing shows how late a first frame was.
    const double jitter = pace_.jitterNs && head_.index > 0 ? *pace_.jitterNs / *pace_.frameNs
                                                            : static_cast<double>(nearby_);
    const double madeUp = head_.lagNs() / *pace_.frameNs;
    const bool tooSoon =
        *elapsed + madeUp + jitter + cycle / 2 + (cycle - 1) + wrapShare * jump < jump;
    const bool tooLate =
        frames > nearby_ && *elapsed - jump > slackCycles * cycle + slackShare * *elapsed;
    return !tooSoon && !tooLate;
}

/// After a change to a shorter path, the next frames are of both. A corrupt value stands alone.
bool SequenceTracker::overtakenFollow(const StreamChunk& chunk, std::size_t row) const {
    for (std::size_t ahead = 1; ahead <= window_; ++ahead) {
        if (const std::optional<StreamFrame> later = chunk.reach(row + ahead);
            later && stepsBetween(chunk.sequences[row], later->sequence) == 1) {
            return true;
        }
    }
    return false;
}

/// Copies come close together, and a few at most.
bool SequenceTracker::sticks(const StreamChunk& chunk, std::size_t row) const {
    std::size_t repeats = 1;
    StreamFrame last = chunk[row];
    for (; repeats < window_; ++repeats) {
        const std::optional<StreamFrame> later = chunk.reach(row + repeats);
        if (!later || later->sequence != head_.sequence) {
            break;
        }
        last = *later;
    }
    const std::optional<double> elapsed = elapsedUntil(last);
    if (elapsed && !chunk.reach(row + repeats)) {
        // Nothing follows that would show the cycles that they took.
        return *elapsed >= endSlack * static_cast<double>(pace_.framesPerCycle);
    }
    return elapsed ? repeats >= 3 && *elapsed >= 1.5 * static_cast<double>(pace_.framesPerCycle)
                   : repeats == window_;
}

/// A sender that starts again goes on at its period, and its old numbers stop. Copies and overtaken
/// frames come between the others.
bool SequenceTracker::startsAgain(const StreamChunk& chunk, std::size_t row,
                                  std::int64_t back) const {
    const StreamFrame first = chunk[row];
    StreamFrame last = first;
    std::int64_t progress = 0;
    std::optional<StreamFrame> beyond;
    for (std::size_t ahead = 1; ahead <= window_ && !beyond; ++ahead) {
        const std::optional<StreamFrame> later = chunk.reach(row + ahead);
        if (!later) {
            break;
        }
        const std::int64_t fromHead = stepsBetween(head_.sequence, later->sequence);
        const std::int64_t fromFirst = stepsBetween(first.sequence, later->sequence);
        if (fromHead > 0 && fromHead <= nearby_) {
            beyond = later;
        } else if (fromFirst > progress && fromFirst <= nearby_) {
            progress = fromFirst;
            last = *later;
        }
    }
    if (beyond && (progress < back || holes_.contains(head_.index - back))) {
        return false;
    }
    const std::optional<double> from = elapsedUntil(first);
    const std::optional<double> to = elapsedUntil(last);
    if (!from || !to) {
        return !beyond && progress > 0;
    }
    if (progress == 0) {
        // As the stream's last frame, it has only the silence before it to speak for it.
        return !chunk.reach(row + 1) && !holes_.contains(head_.index - back) &&
               *from >= endSlack * static_cast<double>(pace_.framesPerCycle);
    }
    const auto cycle = static_cast<double>(pace_.framesPerCycle);
    const bool tookTheirTime =
        !beyond || elapsedUntil(*beyond).value_or(0) >= 1 + static_cast<double>(back + 1) / 2;
    return tookTheirTime && *to - *from + (cycle - 1) >= static_cast<double>(progress) / 2;
}

} // namespace takt
