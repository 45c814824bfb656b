#pragma once

#include "capture/protocols/protocol.h"
#include "core/model/memory_track.h"
#include "core/model/track_writer.h"

namespace takt {

/// What frames of one flow have in common.
struct FlowKey {
    Addresses addresses;
    /// Set only for a protocol that is certain; a guess must not split a flow.
    const Protocol* protocol = nullptr;
    std::uint64_t identity = 0;
    std::uint32_t port = 0;
    std::uint16_t tapPort = 0;
    std::uint16_t linkType = 0;

    /// As users know it: the tap's own number for the port, or else the file's.
    int interface(int numberInFile) const { return tapPort != 0 ? tapPort - 1 : numberInFile; }
};

/// Frames of one stream in time order, with the columns `time`, `sequence` and `intended`.
struct Stream {
    FlowKey key;
    std::optional<Counter> counter;
    std::shared_ptr<MemoryTrack> track;
};

/// The frames that share a key. That is one stream, unless guessed protocols prove right: then
/// each identity whose counter advances steadily is a stream, and the other frames are one more.
class Flow {
public:
    explicit Flow(const FlowKey& key);

    const FlowKey& key() const { return key_; }
    /// Frames that came after a later one.
    std::int64_t outOfOrder() const { return outOfOrder_; }

    /// `protocolIndex` is the position in protocols() of the one that made the reading, if any.
    void add(Nanos time, std::optional<std::size_t> protocolIndex, const Reading& reading) {
        if (time >= latest_) {
            latest_ = time;
        } else if (time != missing) {
            ++outOfOrder_;
        }
        const bool guessed = protocolIndex && key_.protocol == nullptr;
        const std::int64_t guess =
            guessed ? static_cast<std::int64_t>(*protocolIndex << 32 | reading.identity) : missing;
        writer_.append({time, reading.sequence, reading.intended, guess});
    }

    /// Call once, after the last frame.
    std::vector<Stream> finish();

private:
    FlowKey key_;
    std::shared_ptr<MemoryTrack> track_;
    TrackWriter writer_;
    Nanos latest_ = 0;
    std::int64_t outOfOrder_ = 0;
};

} // namespace takt
