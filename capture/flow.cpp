#include "capture/flow.h"

#include "capture/counter_trial.h"
#include "core/model/error.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <utility>

namespace takt {
namespace {

enum Column : std::size_t { timeColumn, sequenceColumn, intendedColumn, guessColumn, columnCount };
using Row = std::array<std::int64_t, columnCount>;

// Random payloads give a new guess with every frame; these bound the memory that they take.
constexpr std::size_t maxGuesses = 65536;

std::shared_ptr<MemoryTrack> newTrack() {
    return std::make_shared<MemoryTrack>(TrackInfo{.columns = Flow::columnNames()});
}

template <typename Visit>
void forEachRow(const TrackReader& track, Visit visit) {
    std::array<std::vector<std::int64_t>, columnCount> values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        for (std::size_t column = 0; column < columnCount; ++column) {
            track.read(chunk, column, values[column]);
        }
        for (std::size_t row = 0; row < values[0].size(); ++row) {
            visit(Row{values[0][row], values[1][row], values[2][row], values[3][row]});
        }
    }
}

std::shared_ptr<MemoryTrack> sortedByTime(const MemoryTrack& track) {
    std::vector<std::pair<Nanos, Row>> rows;
    rows.reserve(static_cast<std::size_t>(track.rowCount()));
    Nanos place = 0;
    forEachRow(track, [&](const Row& row) {
        // A frame without a time stays behind the one that it followed.
        place = row[timeColumn] == missing ? place : row[timeColumn];
        rows.emplace_back(place, row);
    });
    std::stable_sort(rows.begin(), rows.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    auto sorted = newTrack();
    TrackWriter writer(*sorted, columnCount);
    for (const auto& placed : rows) {
        writer.append(placed.second);
    }
    writer.flush();
    return sorted;
}

const Protocol* guessedProtocol(std::int64_t guess) {
    return protocols()[static_cast<std::size_t>(guess >> 32)];
}

struct Verdicts {
    /// The counter's step for each guess that proved right.
    std::map<std::int64_t, std::int64_t> steps;
    bool oneGuessForEveryFrame = false;
};

Verdicts judgeGuesses(const MemoryTrack& track) {
    std::unordered_map<std::int64_t, CounterTrial> trials;
    std::int64_t lastGuess = missing;
    CounterTrial* trial = nullptr;
    bool everyFrameGuessed = true;
    std::vector<std::int64_t> guesses;
    std::vector<std::int64_t> sequences;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, guessColumn, guesses);
        track.read(chunk, sequenceColumn, sequences);
        for (std::size_t row = 0; row < guesses.size(); ++row) {
            const std::int64_t guess = guesses[row];
            if (guess == missing || (trials.size() >= maxGuesses && !trials.contains(guess))) {
                everyFrameGuessed = false;
                continue;
            }
            if (trial == nullptr || guess != lastGuess) {
                trial = &trials.try_emplace(guess, guessedProtocol(guess)->modulus).first->second;
                lastGuess = guess;
            }
            trial->add(sequences[row]);
        }
    }
    Verdicts verdicts{.oneGuessForEveryFrame = everyFrameGuessed && trials.size() == 1};
    std::int64_t provenFrames = 0;
    for (const auto& [guess, finished] : trials) {
        if (const auto step = finished.usualStep()) {
            verdicts.steps.emplace(guess, *step);
            provenFrames += finished.values();
        }
    }
    // A payload that resembles the protocol only now and then must not tear its stream apart.
    return provenFrames * 2 >= track.rowCount() ? verdicts : Verdicts{};
}

Stream provenStream(FlowKey key, std::int64_t guess, std::int64_t step,
                    std::shared_ptr<MemoryTrack> track) {
    key.protocol = guessedProtocol(guess);
    key.identity = static_cast<std::uint32_t>(guess);
    return {key, Counter{key.protocol->modulus, step}, std::move(track),
            key.protocol->describe({}, {key.identity})};
}

std::vector<Stream> split(const FlowKey& key, const MemoryTrack& track, const Verdicts& verdicts) {
    std::vector<Stream> streams;
    std::unordered_map<std::int64_t, TrackWriter> writers;
    for (const auto& [guess, step] : verdicts.steps) {
        streams.push_back(provenStream(key, guess, step, newTrack()));
        writers.try_emplace(guess, *streams.back().track, columnCount);
    }
    const auto rest = newTrack();
    TrackWriter restWriter(*rest, columnCount);
    forEachRow(track, [&](const Row& row) {
        const auto found = writers.find(row[guessColumn]);
        (found != writers.end() ? found->second : restWriter).append(row);
    });
    for (auto& [guess, writer] : writers) {
        writer.flush();
    }
    restWriter.flush();
    if (rest->rowCount() > 0) {
        streams.push_back({key, std::nullopt, rest});
    }
    return streams;
}

/// Empty unless every frame has a value, and they advance steadily.
std::optional<Counter> counterOf(const MemoryTrack& track, const Protocol& protocol,
                                 std::optional<std::int64_t> modulus) {
    if (protocol.counting == Protocol::Counting::trusted) {
        return Counter{modulus};
    }
    CounterTrial trial(modulus);
    const std::int64_t highest = track.extent(sequenceColumn).max;
    std::int64_t previous = missing;
    bool wraps = false;
    std::vector<std::int64_t> values;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        track.read(chunk, sequenceColumn, values);
        for (const std::int64_t value : values) {
            if (value == missing) {
                return std::nullopt;
            }
            trial.add(value);
            wraps = wraps || std::exchange(previous, value) > Int128{value} + highest / 2 + 1;
        }
    }
    const std::optional<std::int64_t> step = trial.usualStep(true);
    if (step && wraps && protocol.counting == Protocol::Counting::learntWrap) {
        // Sample rates are multiples of 10 or powers of 2, which mends the loss of the highest
        // values.
        const std::int64_t seen = (highest / *step + 1) * *step;
        const std::int64_t round =
            std::min((seen + 9) / 10 * 10,
                     static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(seen))));
        modulus = seen > 1000 ? std::min(round, modulus.value_or(round)) : seen;
    }
    return step ? std::optional(Counter{modulus, *step}) : std::nullopt;
}

} // namespace

Flow::Flow(const FlowKey& key, std::string identity, std::optional<std::int64_t> modulus)
    : key_(key), identity_(std::move(identity)), modulus_(modulus), track_(newTrack()),
      writer_(*track_, columnCount) {}

const std::vector<std::string>& Flow::columnNames() {
    static const std::vector<std::string> names{std::string(columns::time),
                                                std::string(columns::sequence),
                                                std::string(columns::intended), "guess"};
    return names;
}

void Flow::takeUp(const TrackReader& draft) {
    latest_ = outOfOrder_ = 0;
    forEachRow(draft, [&](const Row& row) {
        const auto protocol = static_cast<std::size_t>(row[guessColumn] >> 32);
        if (row[guessColumn] != missing &&
            (protocol >= protocols().size() || !protocols()[protocol]->isGuess)) {
            throw InputError("Its frames are of a protocol that this Taktlab does not know.");
        }
        noteOrder(row[timeColumn]);
        writer_.append(row);
    });
}

std::int64_t Flow::likelierSequence(const Reading& reading) {
    constexpr std::uint32_t mostSkipped = 100;
    const auto skipped = [&](std::int64_t value) {
        return static_cast<std::uint32_t>(value - lastChosen_ - 1);
    };
    const bool other =
        lastChosen_ != missing &&
        skipped(reading.otherSequence) < std::min(mostSkipped, skipped(reading.sequence));
    lastChosen_ = other ? reading.otherSequence : reading.sequence;
    return lastChosen_;
}

void Flow::writeStaged() {
    for (const Row& row : std::span(staged_).first(std::exchange(stagedCount_, 0))) {
        writer_.append(row);
    }
}

std::vector<Stream> Flow::finish() {
    writeStaged();
    if (const auto draft = std::exchange(draft_, {})) {
        takeUp(*draft);
    }
    writer_.flush();
    const std::shared_ptr<MemoryTrack> track = std::move(track_);
    std::vector<Stream> streams = streamsOf(outOfOrder_ > 0 ? sortedByTime(*track) : track);
    for (const auto& [guess, count] : copies_) {
        const auto own = std::ranges::find_if(streams, [guess = guess](const Stream& each) {
            return guess != missing && each.key.protocol == guessedProtocol(guess) &&
                   each.key.identity == static_cast<std::uint32_t>(guess);
        });
        Stream& stream = own != streams.end() ? *own : streams.back();
        stream.copies = stream.copies.value_or(0) + count;
    }
    return streams;
}

std::vector<Stream> Flow::streamsOf(const std::shared_ptr<MemoryTrack>& track) const {
    if (key_.protocol != nullptr) {
        return {{key_, counterOf(*track, *key_.protocol, modulus_), track, identity_}};
    }
    const Verdicts verdicts =
        track->extent(guessColumn).empty() ? Verdicts{} : judgeGuesses(*track);
    if (verdicts.steps.empty()) {
        return {{key_, std::nullopt, track}};
    }
    if (verdicts.oneGuessForEveryFrame) {
        const auto [guess, step] = *verdicts.steps.begin();
        return {provenStream(key_, guess, step, track)};
    }
    return split(key_, *track, verdicts);
}

} // namespace takt
