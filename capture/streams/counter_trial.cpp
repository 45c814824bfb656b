#include "capture/streams/counter_trial.h"

#include "core/model/tracks/track.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace takt {
namespace {

// A counter shows few distances, and its usual one early. Noise must not grow the list.
constexpr std::size_t maxDistances = 64;
constexpr std::int64_t maxStepsInAMove = 100;
/// So many like moves in a row are no accident.
constexpr std::int64_t convincingRun = 8;

bool isMost(std::int64_t part, std::int64_t whole) {
    return part * 10 >= whole * 7;
}

} // namespace

CounterTrial::CounterTrial(std::optional<std::int64_t> modulus, std::int64_t ownStep)
    : modulus_(modulus), ownStep_(ownStep), near_(maxStepsInAMove * ownStep) {
    near_ = modulus ? std::clamp(*modulus / 8, ownStep, near_) : near_;
}

void CounterTrial::add(std::int64_t value) {
    const std::int64_t previous = std::exchange(previous_, value);
    if (previous == missing) {
        return;
    }
    const std::int64_t move = shortestMove(previous, value, modulus_);
    const std::int64_t before = std::exchange(lastMove_, move);
    if (move == 0) {
        ++repeats_;
        return;
    }
    ++(move > 0 ? forward_ : backward_);
    forwardAgain_ += move > 0 && before > 0 ? 1 : 0;
    run_ = move == before ? run_ + 1 : 1;
    const std::int64_t distance = move > 0 ? move : wrappingDifference(0, move);
    if (distance < 0) {
        return;
    }
    nearMoves_ += distance <= near_ ? 1 : 0;
    behind_ -= static_cast<double>(move);
    if (behind_ < 0) {
        behind_ = 0;
        ++newHighs_;
    }
    for (Distance& known : distances_) {
        if (known.length == distance) {
            ++known.count;
            known.longestRun = std::max(known.longestRun, run_);
            return;
        }
    }
    divisor_ = divisor_ == 1 ? 1 : std::gcd(divisor_, distance);
    if (distances_.size() < maxDistances) {
        distances_.push_back({distance, 1, 1});
    }
}

bool CounterTrial::isAlive() const {
    const std::int64_t moves = forward_ + backward_;
    // Frames that overtake each other still get ahead, unlike a value that wanders.
    const bool advances = isMost(forward_, moves) || newHighs_ * 4 >= moves;
    // A counter that stuck had moved with each frame until then, unlike a value that seldom
    // changes.
    const bool ran = forwardAgain_ >= convincingRun && forwardAgain_ * 2 >= forward_;
    return moves >= 2 && advances && (ran || !isMost(repeats_, repeats_ + moves));
}

bool CounterTrial::keepsOwnStep(bool isKnown) const {
    // A field that only ever moves in long strides is more likely a time than a sick counter.
    constexpr std::int64_t longestGuessedStride = 8;
    const bool strides = std::ranges::none_of(distances_, [&](const Distance& each) {
        return each.length <= longestGuessedStride * ownStep_;
    });
    return isAlive() && nearMoves_ >= 2 && isMost(nearMoves_, forward_ + backward_) &&
           (isKnown || !strides);
}

bool CounterTrial::rises() const {
    return isAlive() && forward_ >= 2 * convincingRun && backward_ * 10 <= forward_;
}

std::optional<std::int64_t> CounterTrial::usualStep() const {
    std::int64_t commonest = 0;
    for (const Distance& each : distances_) {
        commonest = std::max(commonest, each.count);
    }
    if (commonest < 2 || !isAlive()) {
        return std::nullopt;
    }
    // Under heavy loss two steps may happen to be commoner than one.
    std::int64_t common = std::numeric_limits<std::int64_t>::max();
    for (const Distance& each : distances_) {
        common = each.count * 4 >= commonest ? std::min(common, each.length) : common;
    }
    // Or far commoner, if every other frame is lost for most of the time.
    std::int64_t step = common;
    for (const Distance& each : distances_) {
        if (each.longestRun >= convincingRun && common % each.length == 0 &&
            common / each.length <= convincingRun) {
            step = std::min(step, each.length);
        }
    }
    std::int64_t wholeSteps = 0;
    for (const Distance& each : distances_) {
        if (each.length % step == 0 && each.length / step <= maxStepsInAMove) {
            wholeSteps += each.count;
        }
    }
    return isMost(wholeSteps, forward_ + backward_) ? std::optional(step) : std::nullopt;
}

} // namespace takt
