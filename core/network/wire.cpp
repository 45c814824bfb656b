#include "core/network/wire.h"

#include "core/model/spill/spill_sort.h"

#include <set>

namespace takt {
namespace {

/// Where a time falls among equal columns.
class Columns {
public:
    Columns(Span span, std::size_t count)
        : from_(span.from), perNs_(static_cast<double>(count) / span.width()),
          last_(static_cast<double>(count) - 1) {}

    double widthNs() const { return 1 / perNs_; }
    double placeOf(Nanos time) const { return (static_cast<double>(time) - from_) * perNs_; }
    std::size_t of(Nanos time) const {
        return static_cast<std::size_t>(static_cast<int>(std::clamp(placeOf(time), 0.0, last_)));
    }

private:
    double from_;
    double perNs_;
    double last_;
};

} // namespace

Wire::Wire(Network network, const Tracks& tracks, const Progress& progress)
    : network_(std::move(network)), moments_(momentsOf(network_)) {
    std::set<int> ports;
    for (const NetworkStream& each : network_.streams) {
        ports.insert(each.interface);
    }
    ports_.assign(ports.begin(), ports.end());
    for (std::size_t index = 0; index < network_.streams.size(); ++index) {
        const NetworkStream& stream = network_.streams[index];
        const auto slot = std::ranges::lower_bound(ports_, stream.interface) - ports_.begin();
        portSlots_.push_back(
            static_cast<std::uint8_t>(std::min<std::ptrdiff_t>(slot, mostPorts - 1)));
        addFrames(index, *tracks.at(stream.track),
                  progress.part(0, 0.5).step(index, network_.streams.size()));
    }
    // Of a frame's messages, the one that has its length comes first.
    sortBy(
        frames_,
        [](const WireFrame& each) { return std::tuple(each.time, each.packet, each.length == 0); },
        progress);
    makeGroups();
}

void Wire::addFrames(std::size_t stream, const TrackReader& track, const Progress& progress) {
    std::vector<Nanos> times;
    std::vector<std::int64_t> packets;
    std::vector<std::int64_t> lengths;
    std::vector<WireFrame> frames;
    for (std::size_t chunk = 0; chunk < track.chunkCount(); ++chunk) {
        progress.report(chunk, track.chunkCount());
        track.read(chunk, track.info().columnIndex(columns::time), times);
        for (const auto& [name, values] :
             {std::pair(columns::packet, &packets), {columns::length, &lengths}}) {
            if (const std::optional<std::size_t> column = track.info().findColumn(name)) {
                track.read(chunk, *column, *values);
            }
            values->resize(times.size(), missing);
        }
        frames.clear();
        for (std::size_t row = 0; row < times.size(); ++row) {
            if (times[row] != missing) {
                frames.push_back({times[row] - network_.start, packets[row],
                                  static_cast<std::int32_t>(
                                      std::clamp<std::int64_t>(lengths[row], 0, INT32_MAX)),
                                  static_cast<std::uint32_t>(stream)});
            }
        }
        frames_.add(frames);
    }
}

void Wire::makeGroups() {
    std::vector<WireFrame> scratch;
    for (std::size_t first = 0; first < frames_.size(); first += groupFrames) {
        const auto frames =
            frames_.view(first, std::min(groupFrames, frames_.size() - first), scratch);
        Group group{frames.front().time, frames.back().time};
        for (const WireFrame& each : frames) {
            group.lanes[laneOf(each.stream)] = true;
            group.bytes[portSlots_[each.stream]] += static_cast<float>(bytesOnWire(each.length));
        }
        groups_.add(group);
    }
}

std::pair<std::size_t, std::size_t> Wire::placesOf(Span span) const {
    return {frames_.firstWhere(
                [&](const WireFrame& each) { return static_cast<double>(each.time) >= span.from; }),
            frames_.firstWhere(
                [&](const WireFrame& each) { return static_cast<double>(each.time) > span.to; })};
}

std::vector<WireFrame> Wire::framesAt(std::size_t first, std::size_t end) const {
    std::vector<WireFrame> frames;
    forEachFrame(first, std::min(end, frames_.size()),
                 [&](const WireFrame& each) { frames.push_back(each); });
    return frames;
}

template <typename TakeGroup, typename TakeFrame>
void Wire::scan(Span span, double grainNs, TakeGroup takeGroup, TakeFrame takeFrame) const {
    auto [untaken, end] = placesOf(span);
    SpillList<Group>::Reader groups(groups_);
    for (std::size_t index = (untaken + groupFrames - 1) / groupFrames;
         (index + 1) * groupFrames <= end; ++index) {
        if (const Group group = groups[index];
            static_cast<double>(group.last - group.first) <= grainNs) {
            forEachFrame(untaken, index * groupFrames, takeFrame);
            takeGroup(group);
            untaken = (index + 1) * groupFrames;
        }
    }
    forEachFrame(untaken, end, takeFrame);
}

std::vector<Wire::Lanes> Wire::lanesIn(Span span, std::size_t columns) const {
    std::vector<Lanes> all(columns);
    const Columns places(span, columns);
    scan(
        span, places.widthNs(),
        [&](const Group& group) {
            all[places.of(group.first)] |= group.lanes;
            all[places.of(group.last)] |= group.lanes;
        },
        [&](const WireFrame& frame) { all[places.of(frame.time)][laneOf(frame.stream)] = true; });
    return all;
}

std::vector<Wire::PortBytes> Wire::bytesIn(Span span, std::size_t columns) const {
    std::vector<PortBytes> all(columns);
    const Columns places(span, columns);
    const auto takeGroup = [&](const Group& group) {
        const std::size_t first = places.of(group.first);
        const std::size_t last = places.of(group.last);
        const double end = places.placeOf(group.last);
        const auto inLast =
            static_cast<float>(first == last ? 1
                                             : (end - static_cast<double>(last)) /
                                                   (end - places.placeOf(group.first)));
        for (std::size_t port = 0; port < mostPorts; ++port) {
            all[first][port] += group.bytes[port] * (1 - inLast);
            all[last][port] += group.bytes[port] * inLast;
        }
    };
    // Finer, as sharing a group between two columns is only an estimate.
    scan(span, places.widthNs() / 4, takeGroup, [&](const WireFrame& frame) {
        all[places.of(frame.time)][portSlots_[frame.stream]] +=
            static_cast<float>(bytesOnWire(frame.length));
    });
    return all;
}

} // namespace takt
