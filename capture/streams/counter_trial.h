#pragma once

#include "core/model/time.h"

#include <optional>
#include <vector>

namespace takt {

/// Watches a field that may be a counter, to tell whether it advances steadily and by how much.
/// Loss, copies, reordering, restarts and a part in which it sticks are all allowed for.
class CounterTrial {
public:
    /// `ownStep` is the protocol's, for `keepsOwnStep`.
    explicit CounterTrial(std::optional<std::int64_t> modulus, std::int64_t ownStep = 1);

    void add(std::int64_t value);
    std::int64_t values() const { return repeats_ + forward_ + backward_ + 1; }

    /// Empty unless the field behaved like a counter with some step.
    std::optional<std::int64_t> usualStep() const;
    /// Whether it mostly moved by a few of the protocol's own steps. A field that `isKnown` to be
    /// a counter need not make any short move.
    bool keepsOwnStep(bool isKnown = false) const;
    /// Whether it hardly ever went back, however far it moved. Noise does not do that.
    bool rises() const;
    bool movesOnlyByMultiplesOf(std::int64_t step) const { return divisor_ % step == 0; }

private:
    /// How often it moved so far, in either direction, and the most times in a row.
    struct Distance {
        std::int64_t length = 0;
        std::int64_t count = 0;
        std::int64_t longestRun = 0;
    };

    bool isAlive() const;

    std::optional<std::int64_t> modulus_;
    std::int64_t ownStep_;
    /// Farther moves could be those of noise.
    std::int64_t near_;
    std::int64_t previous_ = missing;
    std::int64_t lastMove_ = 0;
    std::int64_t run_ = 0;
    std::int64_t repeats_ = 0;
    std::int64_t forward_ = 0;
    std::int64_t backward_ = 0;
    std::int64_t forwardAgain_ = 0;
    std::int64_t nearMoves_ = 0;
    /// How far it is below the highest that it has reached, and how often it has passed that.
    double behind_ = 0;
    std::int64_t newHighs_ = 0;
    /// The greatest common divisor of all distances.
    std::int64_t divisor_ = 0;
    std::vector<Distance> distances_;
};

} // namespace takt
