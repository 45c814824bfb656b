#pragma once

#include "capture/bytes.h"
#include "core/model/time.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace takt {

/// A capture interface or tap port.
struct Port {
    /// As the file numbers it, in the first section that has it.
    int number = 0;
    std::string name;
    /// The finest step that its timestamps can hold, where the file says.
    std::optional<Nanos> tick;
    /// In bit/s, where the file says.
    std::optional<std::int64_t> rate;
};

enum class Direction : std::uint8_t { unknown, in, out };

/// Where a frame's time was read.
enum class Timestamp : std::uint8_t {
    record,
    erf,
    fullFrame,
    netAnalyzer,
    et2000,
    metamako,
    trailer,
    livePrefix,
    liveHost
};

struct Frame {
    /// `missing` if the record has no usable time.
    Nanos time = missing;
    /// An index into the source's ports.
    std::uint32_t port = 0;
    std::uint16_t linkType = 0;
    /// Valid until the next frame is read. Shorter than `wireLength` if the frame was sliced.
    Bytes bytes;
    std::uint32_t wireLength = 0;
    /// The tap's own number for its port, plus one, if the record had a prefix that says.
    std::uint16_t tapPort = 0;
    Direction direction = Direction::unknown;
    /// The capture says that it arrived damaged.
    bool damaged = false;
    Timestamp timestamp = Timestamp::record;
    /// It was put together from pieces.
    bool preempted = false;
    /// The file says that the record ends in an FCS.
    bool declaresFcs = false;
    /// The tap says that its timestamp is less exact than usual.
    bool degraded = false;
    /// Records since the last frame that are no frames, but to which Wireshark gives a number.
    std::uint32_t othersBefore = 0;
    /// Wireshark's number for it, from 1. FrameReader sets it.
    std::int64_t packet = 0;

    bool sliced() const { return bytes.size() < wireLength; }
    /// Keeps from `start` to `fromEnd` before its end on the wire. It must be that long.
    void trim(std::size_t start, std::size_t fromEnd) {
        const std::size_t end = std::max<std::size_t>(wireLength, bytes.size()) - fromEnd;
        bytes = bytes.first(std::min(end, bytes.size())).subspan(start);
        wireLength = static_cast<std::uint32_t>(end - start);
        declaresFcs = declaresFcs && fromEnd == 0;
    }
};

/// The file cannot be read any further. The message follows "The file ": "is cut off".
class BrokenFile : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    static BrokenFile cutOff() { return BrokenFile{"is cut off in the middle of a record"}; }
};

class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// False at the end. Throws BrokenFile at a record that is cut off or damaged.
    virtual bool next(Frame& frame) = 0;
    /// As many as are at hand, and at least one before the end. All stay valid until the next read.
    virtual std::size_t nextSome(std::span<Frame> frames) { return next(frames[0]) ? 1 : 0; }

    /// Those seen so far.
    virtual const std::vector<Port>& ports() const = 0;
    /// The frames that the capture says it failed to keep, if it says.
    virtual std::optional<std::int64_t> reportedDrops() const { return std::nullopt; }
    /// For how long a live source is known to have had no frame since its latest.
    virtual Nanos silence() const { return 0; }
};

} // namespace takt
