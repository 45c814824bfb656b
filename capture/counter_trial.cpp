#include "capture/counter_trial.h"

#include "core/model/track.h"

#include <algorithm>

namespace takt {
namespace {

// A counter shows few distances, and its usual one early. Noise must not grow the list.
constexpr std::size_t maxDistances = 64;
constexpr std::int64_t maxStepsInAMove = 100;

bool isMost(std::int64_t part, std::int64_t whole) {
    return part * 10 >= whole * 7;
}

} // namespace

void CounterTrial::add(std::int64_t value) {
    const std::int64_t previous = std::exchange(previous_, value);
    if (previous == missing) {
        return;
    }
    const std::int64_t move = shortestMove(previous, value, modulus_);
    if (move == 0) {
        ++repeats_;
        return;
    }
    ++(move > 0 ? forward_ : backward_);
    const std::int64_t distance = move > 0 ? move : wrappingDifference(0, move);
    for (auto& [known, count] : distances_) {
        if (known == distance) {
            ++count;
            return;
        }
    }
    if (distances_.size() < maxDistances && distance > 0) {
        distances_.emplace_back(distance, 1);
    }
}

std::optional<std::int64_t> CounterTrial::usualStep(bool isKnown) const {
    const std::int64_t moves = forward_ + backward_;
    std::int64_t commonest = 0;
    for (const auto& [distance, count] : distances_) {
        commonest = std::max(commonest, count);
    }
    if (commonest < 2 || forward_ < backward_ || isMost(repeats_, repeats_ + moves)) {
        return std::nullopt;
    }
    // Under heavy loss two steps may happen to be commoner than one.
    std::int64_t step = std::numeric_limits<std::int64_t>::max();
    for (const auto& [distance, count] : distances_) {
        if (count * 4 >= commonest) {
            step = std::min(step, distance);
        }
    }
    // The middle bytes of a timestamp also move evenly, but in strides no counter would take.
    if (!isKnown && modulus_ && step > *modulus_ / 2 / maxStepsInAMove) {
        return std::nullopt;
    }
    std::int64_t wholeSteps = 0;
    for (const auto& [distance, count] : distances_) {
        if (distance % step == 0 && distance / step <= maxStepsInAMove) {
            wholeSteps += count;
        }
    }
    return isMost(wholeSteps, moves) ? std::optional(step) : std::nullopt;
}

} // namespace takt
