#pragma once

#include "core/analysis/reduce/trace.h"
#include "core/network/moments.h"

#include <bitset>

namespace takt {

struct WireFrame {
    /// Since the capture's first frame.
    Nanos time = 0;
    /// `missing` if the run does not have it.
    std::int64_t packet = missing;
    /// As in `columns::length`, and 0 too if the run does not have it.
    std::int32_t length = 0;
    /// An index into the network's streams.
    std::uint32_t stream = 0;
};

/// Every frame of a capture in time order, which can be looked at as a whole as quickly as in part.
/// Any number of threads may read it. Spans are in ns since the first frame.
class Wire {
public:
    /// The streams from the last of these on cannot be told apart in a long span.
    static constexpr std::size_t mostLanes = 256;
    /// The ports from the last of these on have one load.
    static constexpr std::size_t mostPorts = 4;
    using Lanes = std::bitset<mostLanes>;
    using PortBytes = std::array<float, mostPorts>;

    Wire(Network network, const Tracks& tracks, const Progress& progress = {});

    const Network& network() const { return network_; }
    const std::vector<Moment>& moments() const { return moments_; }
    /// Their numbers, rising.
    const std::vector<int>& ports() const { return ports_; }
    static std::size_t laneOf(std::size_t stream) { return std::min(stream, mostLanes - 1); }

    /// For each of so many equal columns, the streams that have a frame there, give or take one
    /// column.
    std::vector<Lanes> lanesIn(Span span, std::size_t columns) const;
    /// For each of them, the bytes on the wire.
    std::vector<PortBytes> bytesIn(Span span, std::size_t columns) const;

    /// The places of the first frame in a span, and of the first after it.
    std::pair<std::size_t, std::size_t> placesOf(Span span) const;
    std::vector<WireFrame> framesAt(std::size_t first, std::size_t end) const;

    template <typename Visit>
    void forEachFrame(std::size_t first, std::size_t end, Visit visit) const {
        constexpr std::size_t atOnce = 4096;
        std::vector<WireFrame> scratch;
        for (; first < end; first += atOnce) {
            std::ranges::for_each(frames_.view(first, std::min(atOnce, end - first), scratch),
                                  std::ref(visit));
        }
    }

private:
    static constexpr std::size_t groupFrames = 256;

    /// So many successive frames.
    struct Group {
        Nanos first = 0;
        Nanos last = 0;
        Lanes lanes;
        PortBytes bytes{};
    };

    void addFrames(std::size_t stream, const TrackReader& track, const Progress& progress);
    void makeGroups();
    /// Takes whole each group that is within the span and is no longer than the grain.
    template <typename TakeGroup, typename TakeFrame>
    void scan(Span span, double grainNs, TakeGroup takeGroup, TakeFrame takeFrame) const;

    Network network_;
    std::vector<Moment> moments_;
    std::vector<int> ports_;
    /// By stream.
    std::vector<std::uint8_t> portSlots_;
    SpillList<WireFrame> frames_;
    SpillList<Group> groups_;
};

} // namespace takt
