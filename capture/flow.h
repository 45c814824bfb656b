#pragma once

#include "capture/protocols/protocol.h"
#include "core/model/growing_track.h"
#include "core/model/memory_track.h"
#include "core/model/track_writer.h"

#include <array>
#include <map>

namespace takt {

/// What frames of one flow have in common.
struct FlowKey {
    Addresses addresses;
    /// Set only for a protocol that is certain; a guess must not split a flow.
    const Protocol* protocol = nullptr;
    std::uint64_t identity = 0;
    std::uint32_t port = 0;
    std::uint16_t tapPort = 0;
    Direction direction = Direction::unknown;
    bool tapStamped = false;

    /// As users know it: the tap's own number for the port, or else the file's.
    int interface(int numberInFile) const { return tapPort != 0 ? tapPort - 1 : numberInFile; }
};

/// Frames of one stream in time order, with the columns `time`, `sequence` and `intended`.
struct Stream {
    FlowKey key;
    std::optional<Counter> counter;
    std::shared_ptr<MemoryTrack> track;
    /// As its protocol describes it.
    std::string identity;
    /// Second copies by HSR, PRP or 802.1CB, which are not in the track.
    std::optional<std::int64_t> copies;
};

/// The frames that share a key. That is one stream, unless guessed protocols prove right: then
/// each identity whose counter advances steadily is a stream, and the other frames are one more.
class Flow {
public:
    /// `modulus` is that of the certain protocol's counter, if it has one.
    Flow(const FlowKey& key, std::string identity, std::optional<std::int64_t> modulus);

    static const std::vector<std::string>& columnNames();

    /// Before the first frame: they then go to this track, until `finish`. See drafts.h.
    void draftInto(std::shared_ptr<GrowingTrack> draft) { draft_ = std::move(draft); }
    /// In place of frames. Throws InputError if it guesses at no known protocol.
    void takeUp(const TrackReader& draft);

    const FlowKey& key() const { return key_; }
    /// Frames that came after a later one.
    std::int64_t outOfOrder() const { return outOfOrder_; }

    /// `protocolIndex` is the position in protocols() of the one that made the reading, if any.
    void add(Nanos time, std::optional<std::size_t> protocolIndex, const Reading& reading) {
        noteOrder(time);
        const std::int64_t sequence =
            reading.otherSequence == missing ? reading.sequence : likelierSequence(reading);
        staged_[stagedCount_] = {time, sequence, reading.intended, guessOf(protocolIndex, reading)};
        if (draft_) [[unlikely]] {
            draft_->append(staged_[stagedCount_]);
        } else if (++stagedCount_ == staged_.size()) {
            writeStaged();
        }
    }
    /// For a frame of a redundant network, whether or not it is a second copy.
    void countCopy(std::optional<std::size_t> protocolIndex, const Reading& reading,
                   bool isSecond) {
        const std::int64_t guess = guessOf(protocolIndex, reading);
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
    std::int64_t guessOf(std::optional<std::size_t> protocolIndex, const Reading& reading) const {
        return protocolIndex && key_.protocol == nullptr
                   ? static_cast<std::int64_t>(*protocolIndex << 32 | reading.identity)
                   : missing;
    }
    void writeStaged();
    std::int64_t likelierSequence(const Reading& reading);
    std::vector<Stream> streamsOf(const std::shared_ptr<MemoryTrack>& track) const;

    FlowKey key_;
    std::string identity_;
    std::optional<std::int64_t> modulus_;
    /// By guess.
    std::map<std::int64_t, std::int64_t> copies_;
    std::shared_ptr<MemoryTrack> track_;
    TrackWriter writer_;
    /// A thousand writers do not fit in the cache, so each is given a few rows at a time.
    std::array<std::array<std::int64_t, 4>, 16> staged_{};
    std::size_t stagedCount_ = 0;
    std::shared_ptr<GrowingTrack> draft_;
    Nanos latest_ = 0;
    std::int64_t lastChosen_ = missing;
    std::int64_t outOfOrder_ = 0;
};

} // namespace takt
