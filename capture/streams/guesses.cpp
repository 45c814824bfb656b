#include "capture/streams/guesses.h"

#include "capture/streams/counter_trial.h"
#include "capture/streams/flow_rows.h"

#include <cmath>
#include <unordered_map>
#include <utility>

namespace takt {
namespace {

using namespace flow_rows;

// Random payloads give a new guess with every frame; this bounds the memory that they take.
constexpr std::size_t maxGuesses = 65536;

/// Whether a time that frames carry runs at about the capture's pace. Queues may stretch either.
class ClockTrial {
public:
    void add(Nanos captured, Nanos carried) {
        if (captured == missing || carried == missing) {
            return;
        }
        const auto [lastCaptured, lastCarried] = std::exchange(last_, {captured, carried});
        if (lastCaptured == missing) {
            return;
        }
        const auto elapsed = static_cast<double>(wrappingDifference(captured, lastCaptured));
        const auto own = static_cast<double>(wrappingDifference(carried, lastCarried));
        // The others are restarts, or steps of a clock.
        const bool agrees = std::abs(own - elapsed) < 1e9;
        ++(agrees ? agreeing_ : leaps_);
        capturedNs_ += agrees ? elapsed : 0;
        carriedNs_ += agrees ? own : 0;
    }

    /// True as well of frames that carry no time.
    bool passes() const {
        constexpr double mostRatio = 4;
        return leaps_ * 4 <= agreeing_ && carriedNs_ <= mostRatio * capturedNs_ &&
               capturedNs_ <= mostRatio * carriedNs_;
    }

private:
    std::pair<Nanos, Nanos> last_{missing, missing};
    std::int64_t agreeing_ = 0;
    std::int64_t leaps_ = 0;
    double capturedNs_ = 0;
    double carriedNs_ = 0;
};

struct Trial {
    explicit Trial(std::optional<std::int64_t> modulus) : counter(modulus) {}

    CounterTrial counter;
    ClockTrial clock;
};

} // namespace

const Protocol* guessedProtocol(std::int64_t guess) {
    const Protocol* protocol = protocolWithId(guess >> 32);
    return protocol != nullptr && protocol->isGuess ? protocol : nullptr;
}

ProvenGuesses judgeGuesses(const PackedTrack& track) {
    std::unordered_map<std::int64_t, Trial> trials;
    std::int64_t lastGuess = missing;
    Trial* trial = nullptr;
    std::int64_t guessed = 0;
    const auto take = [&](std::int64_t guess, Nanos time, std::int64_t sequence,
                          std::int64_t extra) {
        if (guess == missing || (trials.size() >= maxGuesses && !trials.contains(guess))) {

            return;
        }
        if (trial == nullptr || guess != lastGuess) {
            trial = &trials.try_emplace(guess, guessedProtocol(guess)->modulus).first->second;
            lastGuess = guess;
        }
        ++guessed;
        trial->counter.add(sequence);
        trial->clock.add(time, extra);
    };
    std::array<std::vector<std::int64_t>, columnCount> values;
    const auto hasGuesses = [](ChunkHead chunks) { return !chunks[guessColumn].extent.empty(); };
    track.forEachChunk(hasGuesses, [&](ChunkHead chunk) {
        for (const Column column : {guessColumn, timeColumn, sequenceColumn, extraColumn}) {
            track.read(chunk[column], values[column]);
        }
        for (std::size_t row = 0; row < values[guessColumn].size(); ++row) {
            take(values[guessColumn][row], values[timeColumn][row], values[sequenceColumn][row],
                 values[extraColumn][row]);
        }
    });
    ProvenGuesses proven{.oneForEveryFrame = guessed == track.rowCount() && trials.size() == 1};
    std::int64_t provenFrames = 0;
    for (const auto& [guess, finished] : trials) {
        if (finished.counter.keepsOwnStep() && finished.clock.passes()) {
            proven.guesses.insert(guess);
            provenFrames += finished.counter.values();
        }
    }
    // A payload that resembles the protocol only now and then must not tear its stream apart.
    return provenFrames > 0 && provenFrames * 2 >= track.rowCount() ? proven : ProvenGuesses{};
}

} // namespace takt
