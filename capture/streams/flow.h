#pragma once

#include "capture/streams/flow_rows.h"
#include "capture/streams/guesses.h"
#include "capture/streams/stream.h"
#include "core/model/tracks/growing_track.h"

#include <map>

namespace takt {

/// The frames that share a key. That is one stream, unless guessed protocols prove right: then
/// each identity whose counter advances steadily is a stream, and the other frames are one more.
class Flow {
public:
    /// `modulus` is that of the certain protocol's counter, if it has one.
    Flow(const FlowKey& key, Description description, std::optional<std::int64_t> modulus);

    /// Before the first frame: they then go to this track, until `finish`. See drafts.h.
    void draftInto(std::shared_ptr<GrowingTrack> draft) { draft_ = std::move(draft); }
    const std::shared_ptr<GrowingTrack>& draft() const { return draft_; }
    /// In place of frames. Throws InputError if it guesses at no known protocol.
    void takeUp(const TrackReader& draft);

    const FlowKey& key() const { return key_; }
    /// Frames that came after a later one.
    std::int64_t outOfOrder() const { return outOfOrder_; }

    /// `protocol` made the reading, if any did.
    void add(Nanos time, const Protocol* protocol, const Reading& reading) {
        noteOrder(time);
        const std::int64_t sequence =
            reading.otherSequence == missing ? reading.sequence : likelierSequence(reading);
        staged_[stagedCount_] = {time, sequence, reading.extra, guessIn(protocol, reading)};
        if (draft_) [[unlikely]] {
            draft_->append(staged_[stagedCount_]);
        } else if (++stagedCount_ == staged_.size()) {
            writeStaged();
        }
    }
    /// For a frame of a redundant network, whether or not it is a second copy.
    void countCopy(const Protocol* protocol, const Reading& reading, bool isSecond) {
        const std::int64_t guess = guessIn(protocol, reading);
        copies_[isSecond && (copies_.size() < mostCopyCounts || copies_.contains(guess))
                    ? guess
                    : missing] += isSecond ? 1 : 0;
    }

    /// Call once, after the last frame.
    std::vector<Stream> finish();

private:
    static constexpr std::size_t mostCopyCounts = 1024;

    void noteOrder(Nanos time) {
        if (time >= latest_) {
            latest_ = time;
        } else if (time != missing) {
            ++outOfOrder_;
        }
    }
    static std::int64_t guessIn(const Protocol* protocol, const Reading& reading) {
        return protocol != nullptr && protocol->isGuess ? guessOf(*protocol, reading.identity)
                                                        : missing;
    }
    void writeStaged();
    std::int64_t likelierSequence(const Reading& reading);
    std::vector<Stream> streamsOf(const std::shared_ptr<MemoryTrack>& track) const;

    FlowKey key_;
    std::shared_ptr<MemoryTrack> track_;
    TrackWriter writer_;
    /// A thousand writers do not fit in the cache, so each is given a few rows at a time.
    std::array<flow_rows::Row, 16> staged_{};
    std::size_t stagedCount_ = 0;
    std::shared_ptr<GrowingTrack> draft_;
    Nanos latest_ = 0;
    std::int64_t lastChosen_ = missing;
    std::int64_t outOfOrder_ = 0;
    Description description_;
    std::optional<std::int64_t> modulus_;
    /// By guess.
    std::map<std::int64_t, std::int64_t> copies_;
};

} // namespace takt
