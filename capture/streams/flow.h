#pragma once

#include "capture/streams/flow_rows.h"
#include "capture/streams/guess_watch.h"
#include "capture/streams/guesses.h"
#include "capture/streams/stream.h"
#include "core/model/progress.h"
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
    void takeUp(const std::shared_ptr<const TrackReader>& draft, const Progress& progress);

    const FlowKey& key() const { return key_; }
    /// Frames that came after a later one.
    std::int64_t outOfOrder() const { return outOfOrder_; }

    /// `protocol` made the reading, if any did.
    void add(const Frame& frame, std::int64_t priority, const Protocol* protocol,
             const Reading& reading) {
        noteOrder(frame.time);
        std::int64_t sequence = reading.sequence;
        std::int64_t extra = reading.extra;
        std::int64_t guess = guessIn(protocol, reading);
        if (guess != missing) {
            if (watch_.isAsking()) {
                watch_.noteGuess(guess);
            }
            if (!watch_.isKeeping()) {
                sequence = extra = guess = missing;
            } else if (reading.otherSequence != missing) {
                sequence = likelierSequence(reading);
            }
        }
        const std::int64_t length = frame.wireLength;
        if (draft_) [[unlikely]] {
            draft_->append({frame.time, sequence, extra, guess, frame.packet, length, priority});
        } else {
            writer_.appendEach(frame.time, sequence, extra, guess, frame.packet, length, priority);
        }
        watch_.noteFrame();
    }
    void prefetch() const { writer_.prefetch(); }
    void notePreemption() { preempted_ = true; }
    /// If not, a protocol that is only a guess need not be tried on its next frame.
    bool wantsGuess() const { return watch_.isAsking(); }
    /// For a frame of a redundant network, whether or not it is a second copy.
    void countCopy(const Protocol* protocol, const Reading& reading, bool isSecond) {
        const std::int64_t guess = guessIn(protocol, reading);
        copies_[isSecond && (copies_.size() < mostCopyCounts || copies_.contains(guess))
                    ? guess
                    : missing] += isSecond ? 1 : 0;
    }

    /// Call once, after the last frame.
    std::vector<Stream> finish(const Progress& progress = {});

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

    std::int64_t likelierSequence(const Reading& reading);
    std::vector<Stream> streamsOf(const std::shared_ptr<PackedTrack>& track) const;

    FlowKey key_;
    std::shared_ptr<PackedTrack> track_;
    TrackWriter writer_;

    std::shared_ptr<GrowingTrack> draft_;
    GuessWatch watch_;
    Nanos latest_ = 0;
    std::int64_t lastChosen_ = missing;
    std::int64_t outOfOrder_ = 0;
    bool preempted_ = false;
    Description description_;
    std::optional<std::int64_t> modulus_;
    /// By guess.
    std::map<std::int64_t, std::int64_t> copies_;
};

} // namespace takt
