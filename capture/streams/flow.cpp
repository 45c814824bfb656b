#include "capture/streams/flow.h"

#include "capture/streams/stream_counter.h"
#include "core/model/error.h"
#include "core/model/spill/spill_sort.h"
#include "core/model/tracks/track_view.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace takt {
namespace {

using namespace flow_rows;

std::shared_ptr<PackedTrack> sortedByTime(const PackedTrack& track, const Progress& progress) {
    struct Placed {
        Nanos place;
        Row row;
    };
    SpillList<Placed> rows;
    Nanos place = 0;
    forEachRow(track, [&](const Row& row) {
        // A frame without a time stays behind the one that it followed.
        place = row[timeColumn] == missing ? place : row[timeColumn];
        rows.add({place, row});
    });
    sortBy(rows, &Placed::place, progress);
    auto sorted = newTrack();
    TrackWriter writer(*sorted);
    for (const Placed placed : rows) {
        writer.append(placed.row);
    }
    writer.flush();
    return sorted;
}

Stream provenStream(FlowKey key, std::int64_t guess, std::shared_ptr<PackedTrack> track) {
    key.protocol = guessedProtocol(guess);
    key.identity = static_cast<std::uint32_t>(guess);
    return {key.protocol->describe({}, {key.identity}), key, std::move(track),
            Counter{key.protocol->modulus}};
}

std::vector<Stream> split(Stream whole, const std::set<std::int64_t>& proven) {
    std::vector<Stream> streams;
    std::unordered_map<std::int64_t, TrackWriter> writers;
    for (const std::int64_t guess : proven) {
        streams.push_back(provenStream(whole.key, guess, newTrack()));
        writers.try_emplace(guess, *streams.back().track);
    }
    const auto rest = newTrack();
    TrackWriter restWriter(*rest);
    forEachRow(*whole.track, [&](const Row& row) {
        const auto found = writers.find(row[guessColumn]);
        (found != writers.end() ? found->second : restWriter).append(row);
    });
    for (auto& [guess, writer] : writers) {
        writer.flush();
    }
    restWriter.flush();
    if (rest->rowCount() > 0) {
        whole.track = rest;
        streams.push_back(std::move(whole));
    }
    return streams;
}

/// Finds the stream to which a flow's frames with some guess went.
class StreamsByGuess {
public:
    explicit StreamsByGuess(std::vector<Stream>& streams) : rest_(&streams.back()) {
        for (Stream& stream : streams) {
            if (stream.key.protocol != nullptr && stream.key.protocol->isGuess) {
                proven_[guessOf(*stream.key.protocol, stream.key.identity)] = &stream;
            }
        }
    }

    Stream& operator[](std::int64_t guess) const {
        const auto found = proven_.find(guess);
        return *(found != proven_.end() ? found->second : rest_);
    }

private:
    std::unordered_map<std::int64_t, Stream*> proven_;
    Stream* rest_;
};

void countSorted(const PackedTrack& unsorted, const StreamsByGuess& streams) {
    std::unordered_map<const Stream*, Nanos> latest;
    forEach<timeColumn, guessColumn>(unsorted, [&](Nanos time, std::int64_t guess) {
        Stream& stream = streams[guess];
        Nanos& own = latest[&stream];
        stream.sorted += time != missing && time < own ? 1 : 0;
        own = std::max(own, time);
    });
}

} // namespace

Flow::Flow(const FlowKey& key, Description description, std::optional<std::int64_t> modulus)
    : key_(key), track_(newTrack()), writer_(*track_), description_(std::move(description)),
      modulus_(modulus) {}

void Flow::takeUp(const std::shared_ptr<const TrackReader>& draft, const Progress& progress) {
    // Format 1's lack the later columns.
    TrackView rows({.columns = names()}, progress);
    rows.add(draft);
    latest_ = outOfOrder_ = 0;
    std::int64_t known = missing;
    forEachRow(rows, [&](const Row& row) {
        const std::int64_t guess = row[guessColumn];
        if (guess != missing && std::exchange(known, guess) != guess &&
            guessedProtocol(guess) == nullptr) {
            throw InputError("Its frames are of a protocol that this Taktlab does not know.");
        }
        noteOrder(row[timeColumn]);
        writer_.append(row);
    });
}

[[gnu::noinline]] std::int64_t Flow::likelierSequence(const Reading& reading) {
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

std::vector<Stream> Flow::finish(const Progress& progress) {
    if (const auto draft = std::exchange(draft_, {})) {
        takeUp(draft, progress);
    }
    writer_.flush();
    const std::shared_ptr<PackedTrack> track = std::move(track_);
    std::vector<Stream> streams =
        streamsOf(outOfOrder_ > 0 ? sortedByTime(*track, progress) : track);
    for (Stream& stream : streams) {
        stream.preempted = preempted_;
    }
    const StreamsByGuess byGuess(streams);
    if (outOfOrder_ > 0) {
        countSorted(*track, byGuess);
    }
    for (const auto& [guess, count] : copies_) {
        byGuess[guess].copies = byGuess[guess].copies.value_or(0) + count;
    }
    return streams;
}

std::vector<Stream> Flow::streamsOf(const std::shared_ptr<PackedTrack>& track) const {
    Stream whole{description_, key_, track};
    if (key_.protocol != nullptr) {
        settleCounter(whole, modulus_);
        return {whole};
    }
    const ProvenGuesses proven =
        track->extent(guessColumn).empty() ? ProvenGuesses{} : judgeGuesses(*track);
    if (proven.guesses.empty()) {
        return {whole};
    }
    if (proven.oneForEveryFrame) {
        return {provenStream(key_, *proven.guesses.begin(), track)};
    }
    return split(std::move(whole), proven.guesses);
}

} // namespace takt
