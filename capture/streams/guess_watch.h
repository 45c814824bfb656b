#pragma once

#include <cstdint>
#include <vector>

namespace takt {

/// Noise looks like some protocol in every few frames, each time with another identity. This tells
/// a flow of noise, so that its guesses are not kept and are seldom made. It goes on looking now
/// and then, in case a real stream begins on the same ports.
class GuessWatch {
public:
    /// Whether the next frame is worth a guess.
    bool isAsking() const { return stage_ != Stage::resting; }
    /// Whether that guess is to be kept.
    bool isKeeping() const { return stage_ == Stage::keeping; }

    void noteGuess(std::int64_t guess);
    /// After each frame, and its guess if it had one.
    void noteFrame() {
        if (--framesLeft_ == 0) [[unlikely]] {
            nextStage();
        }
    }

private:
    enum class Stage { keeping, resting, looking };
    static constexpr std::int32_t keptFrames = 8192;

    void nextStage();

    Stage stage_ = Stage::keeping;
    std::int32_t framesLeft_ = keptFrames;
    /// In this stage: how many, how many of them were new, and a bit for each that was seen.
    std::int32_t guesses_ = 0;
    std::int32_t fresh_ = 0;
    std::int64_t last_ = 0;
    std::vector<bool> seen_;
};

} // namespace takt
