#include "capture/streams/guess_watch.h"

#include <utility>

namespace takt {

[[gnu::noinline]] void GuessWatch::noteGuess(std::int64_t guess) {
    constexpr int hashBits = 14;
    // Most flows have one identity, or few frames, and never need the bits.
    constexpr std::int32_t fewGuesses = 16;
    ++guesses_;
    if (std::exchange(last_, guess) == guess || guesses_ <= fewGuesses) {
        return;
    }
    seen_.resize(std::size_t{1} << hashBits);
    auto seen = seen_[static_cast<std::uint64_t>(guess) * 0x9E3779B97F4A7C15 >> (64 - hashBits)];
    fresh_ += seen ? 0 : 1;
    seen = true;
}

[[gnu::noinline]] void GuessWatch::nextStage() {
    constexpr std::int32_t restingFrames = 7680;
    constexpr std::int32_t lookingFrames = 256;
    const std::int32_t frames = stage_ == Stage::keeping ? keptFrames : lookingFrames;
    // A protocol is believed only if half of the flow's frames have it.
    const bool promising = (guesses_ - fresh_) * 4 >= frames;
    stage_ = stage_ == Stage::resting ? Stage::looking
             : promising              ? Stage::keeping
                                      : Stage::resting;
    framesLeft_ = stage_ == Stage::keeping   ? keptFrames
                  : stage_ == Stage::looking ? lookingFrames
                                             : restingFrames;
    guesses_ = fresh_ = 0;
    seen_ = {};
}

} // namespace takt
