// A track is what one point of observation saw: rows of named, nullable int64 columns, in chunks.
#pragma once

#include "core/model/role.h"
#include "core/model/tracks/packed_column.h"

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
/// Of a captured frame: Wireshark's number for it; its bytes on the wire without the FCS, or 0 if
/// an earlier message in the same frame has counted them; and the PCP of its outer VLAN tag.
inline constexpr std::string_view packet = "packet";
inline constexpr std::string_view length = "length";
inline constexpr std::string_view priority = "priority";
/// Of readings: the frame's number from 1, the sample in ns, and how many samples a bin holds.
inline constexpr std::string_view frame = "frame";
inline constexpr std::string_view value = "value";
inline constexpr std::string_view count = "count";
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
    /// The frames came in a form that only a tap records, with its own timestamps.
    bool tapTimestamped = false;
    /// Its protocol is driven by events, or these are the later fragments of another stream.
    bool neverPeriodic = false;
    /// In a redundant network: the second copies, which are counted and not kept.
    std::optional<std::int64_t> copies;
    /// Empty unless its protocol, or its kind of frame, tells.
    std::optional<Role> role;
    /// A real-time protocol's cycle is counted by it, as by POWERLINK's SoC.
    bool marksCycle = false;
    /// Its protocol sends one frame a cycle, so its frames are never taken for bursts.
    bool framePerCycle = false;
    /// The period that its frames say they have.
    std::optional<double> declaredPeriodNs;
    /// Frames that stood after a later one in the capture, and were put in time order.
    std::int64_t sorted = 0;
    /// The times of the whole capture's first and last frames, before any filter.
    std::optional<Nanos> captureStart;
    std::optional<Nanos> captureEnd;
    /// Its MAC addresses, and its direction and its port's rate in bit/s if the file gives them.
    std::optional<std::uint64_t> source;
    std::optional<std::uint64_t> destination;
    std::optional<bool> outbound;
    std::optional<std::int64_t> linkRate;
    /// Some of its frames came in pieces, with others between them.
    bool preempted = false;
};

/// When a taprio schedule lets a stream's frames pass.
struct Gate {
    /// On the sender's CLOCK_TAI.
    Nanos base = 0;
    Nanos cycle = 1;
    /// From and up to, within the cycle.
    std::vector<std::pair<Nanos, Nanos>> windows;
    bool offloaded = false;
    int trafficClass = 0;
    /// Of a probe's stream, if its link's rate is known: that in bit/s, and its frames' `length`.
    std::optional<std::int64_t> linkRate;
    std::int64_t frameBytes = 0;
};

/// Of a track that holds what a capture's frames or a log say, and is no stream.
struct Derived {
    enum class Kind {
        /// See DerivedSamples.
        samples,
        /// See Reported.
        reports,
        /// At each Sync: `time`, the master's time less that as `value`, and as `frame` the number
        /// of the stretch between two steps of a clock.
        networkTime
    };

    Kind kind = Kind::samples;
    /// The track of the frames that it comes from.
    std::optional<std::size_t> stream;
    /// Of network time: how far off it may be between two Syncs, and the delays from the master and
    /// from the link's other end to the capture.
    Nanos uncertainty = 0;
    std::optional<Nanos> masterDelay;
    std::optional<Nanos> farDelay;
    int domain = 0;
};

/// What a round-trip client asked of those who answer it.
struct Exchange {
    std::optional<Nanos> deadline;
    /// Its requests are broadcast or multicast.
    bool group = false;
    /// How many should answer. Empty if nobody said.
    std::optional<std::int64_t> expected;
    /// They keep the client's time, give or take the seconds between TAI and UTC.
    bool synchronised = false;
};

/// Who sent a track's replies.
struct Responder {
    /// With its port, if that is not the one that was asked.
    std::string address;
    /// The responders were listed, and this one is not among them.
    bool unexpected = false;
};

/// What every track that a probe made about one stream knows of it.
struct ProbeStream {
    std::uint64_t id = 0;
    /// Empty if it is the run's only one.
    std::string name;
    std::int64_t count = 0;
    /// How many cycles the probe got to. Empty if it never said.
    std::optional<std::int64_t> attempted;
    double periodNs = 1;
    bool launchTime = false;
    /// The sender's CLOCK_TAI minus its CLOCK_REALTIME.
    Nanos taiOffset = 0;
    /// The sender's NIC keeps the sender's time.
    bool nicSynchronised = false;
    std::optional<Gate> gate;
    /// The first so many of `count` are recorded, and left out of every measurement.
    std::int64_t warmUp = 0;
    /// The probe threw samples away, so a hole in its records proves nothing.
    bool overrun = false;
    /// Set for a round-trip client.
    std::optional<Exchange> exchange;
    /// The plan's name for its sender.
    std::string device;
};

/// Where a probe's frames were seen after they had left.
struct Observer {
    /// Such as "Captured on listener".
    std::string name;
    /// One of `timestamp_sources`.
    std::string timestamps;
    /// It keeps the sender's time, give or take the seconds between TAI and UTC.
    bool synchronised = false;
    /// Frames of any stream that it knows that it failed to keep.
    std::optional<std::int64_t> drops;
    /// It was listening from before the first frame until after the last.
    bool throughout = false;
    /// Its frames came afterwards, from a file.
    bool attached = false;
};

/// What a device reported while the run lasted.
struct DeviceLog {
    std::string device;
    /// "ptp4l" or "phc2sys", if the track has that program's offsets. Else it has the counters.
    std::optional<std::string> clockDaemon;
};

/// The name of the protocol of the probe's own frames.
inline constexpr std::string_view probeProtocolName = "takt-probe";
inline constexpr std::string_view ptpProtocolName = "PTP";

namespace timestamp_sources {
inline constexpr std::string_view tap = "tap";
inline constexpr std::string_view nic = "nic";
inline constexpr std::string_view host = "host";
/// No one saw the frames but the sender itself.
inline constexpr std::string_view sender = "sender";
} // namespace timestamp_sources

struct TrackInfo {
    std::string name;
    /// "capture" for whatever clock timestamped a capture file; else "tai" or "realtime".
    std::string clock;
    std::vector<std::string> columns;
    std::optional<Counter> counter;
    std::optional<StreamInfo> stream;
    std::optional<ProbeStream> sender;
    /// With `stream`, if the frames are those of a sender in the same run.
    std::optional<Observer> observer;
    /// With `sender`, if the rows are replies to its requests.
    std::optional<Responder> responder;
    std::optional<DeviceLog> log;
    std::optional<Derived> derived;

    bool is(Derived::Kind kind) const { return derived && derived->kind == kind; }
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
    /// The same as it is stored.
    virtual PackedColumn packed(std::size_t chunk, std::size_t column) const;

protected:
    TrackReader() = default;
    TrackReader(TrackReader&&) = default;
    TrackReader& operator=(TrackReader&&) = default;
};

/// For a short track.
std::vector<std::int64_t> wholeColumn(const TrackReader& track, std::string_view column);

/// A run's tracks. Their positions never change, so recipes refer to them by position.
using Tracks = std::vector<std::shared_ptr<const TrackReader>>;

} // namespace takt
