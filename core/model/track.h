// A track is what one point of observation saw: rows of named, nullable int64 columns, in chunks.
#pragma once

#include "core/model/packed_column.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// The most rows in a chunk: few enough to stay in the CPU's cache, enough to compress well.
inline constexpr std::size_t chunkRows = 4096;

/// Columns whose meaning is the same in every track.
namespace columns {
inline constexpr std::string_view time = "time";
/// The frame's counter as it was sent, before unwrapping.
inline constexpr std::string_view sequence = "sequence";
/// When the sender meant the frame to leave, on the sender's CLOCK_TAI.
inline constexpr std::string_view intended = "intended";
} // namespace columns

/// How a track's `sequence` column counts.
struct Counter {
    /// Where it wraps to zero; none if it never does.
    std::optional<std::int64_t> modulus;
    /// How far it usually advances from one frame to the next.
    std::int64_t step = 1;
};

/// How far a counter moved, if it went the shorter way round.
constexpr std::int64_t shortestMove(std::int64_t from, std::int64_t to,
                                    std::optional<std::int64_t> modulus) {
    const std::int64_t move = wrappingDifference(to, from);
    if (!modulus) {
        return move;
    }
    if (move > *modulus / 2) {
        return move - *modulus;
    }
    return move <= -*modulus / 2 ? move + *modulus : move;
}

/// What a track of captured frames knows about them.
struct StreamInfo {
    int interface = 0;
    /// "RTP" or "takt-probe"; empty if the payload was not recognised.
    std::string protocol;
    /// The protocol's own id for the stream: an SSRC, or our probe's stream id.
    std::optional<std::uint64_t> identity;
    /// The finest step that the file can hold, where it says.
    std::optional<Nanos> tick;
};

struct TrackInfo {
    std::string name;
    /// "capture" for whatever clock stamped a capture file; else "tai" or "realtime".
    std::string clock;
    std::vector<std::string> columns;
    std::optional<Counter> counter;
    std::optional<StreamInfo> stream;

    std::optional<std::size_t> findColumn(std::string_view column) const;
    /// Throws InputError if there is no such column.
    std::size_t columnIndex(std::string_view column) const;
};

/// The same rows of every column of a track, in the track's order of columns.
using Chunk = std::vector<PackedColumn>;

class TrackReader {
public:
    virtual ~TrackReader() = default;

    virtual const TrackInfo& info() const = 0;
    virtual std::int64_t rowCount() const = 0;
    virtual std::size_t chunkCount() const = 0;
    /// Replaces `values` with one column of one chunk.
    virtual void read(std::size_t chunk, std::size_t column,
                      std::vector<std::int64_t>& values) const = 0;
};

class ChunkSink {
public:
    virtual ~ChunkSink() = default;

    virtual void append(Chunk chunk) = 0;
};

/// A run's tracks. Their positions never change, so recipes refer to them by position.
using Tracks = std::vector<std::shared_ptr<const TrackReader>>;

} // namespace takt
