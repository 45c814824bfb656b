#include "core/network/events.h"

#include <cmath>
#include <numeric>

namespace takt {
namespace {

constexpr double mostBins = 256;
/// A new load must last for so many bins, and the old one must have.
constexpr std::size_t lastingBins = 4;
constexpr double leastRatio = 2;
constexpr double leastJump = 1e6;

/// The load in each equal stretch of the capture, in bit/s.
struct BinnedLoad {
    Nanos start = 0;
    Nanos width = 1;
    std::vector<double> rates;

    std::size_t binOf(Nanos time) const { return static_cast<std::size_t>((time - start) / width); }
    void add(std::size_t bin, std::int64_t bytes) {
        // The last, partial stretch has no bin.
        if (bin < rates.size()) {
            rates[bin] += 8e9 * static_cast<double>(bytes) / static_cast<double>(width);
        }
    }

    void add(std::span<const Nanos> times, std::span<const std::int64_t> lengths) {
        for (std::size_t row = 0; row < times.size();) {
            if (times[row] < start) {
                ++row;
                continue;
            }
            const std::size_t bin = binOf(times[row]);
            const Nanos from = start + static_cast<Nanos>(bin) * width;
            std::int64_t bytes = 0;
            for (; row < times.size() && times[row] >= from && times[row] - from < width; ++row) {
                bytes += bytesOnWire(lengths[row]);
            }
            add(bin, bytes);
        }
    }

    void add(const TrackReader& track, const Progress& progress) {
        const std::optional<std::size_t> lengthColumn = track.info().findColumn(columns::length);
        std::vector<Nanos> times;
        std::vector<std::int64_t> lengths;
        for (std::size_t chunk = 0; lengthColumn && chunk < track.chunkCount(); ++chunk) {
            progress.throwIfCancelled();
            const PackedColumn when = track.packed(chunk, track.info().columnIndex(columns::time));
            const PackedColumn size = track.packed(chunk, *lengthColumn);
            if (!when.extent.empty() && size.extent.min == size.extent.max &&
                binOf(when.extent.min) == binOf(when.extent.max)) {
                add(binOf(when.extent.min),
                    bytesOnWire(size.extent.min) * static_cast<std::int64_t>(size.rows));
                continue;
            }
            unpack(when, times);
            unpack(size, lengths);
            add(times, lengths);
        }
    }
};

double meanOf(std::span<const double> rates) {
    return std::reduce(rates.begin(), rates.end()) / static_cast<double>(rates.size());
}

/// The jump within this bin or the one before, if there is one.
std::optional<Event> jumpAt(const BinnedLoad& load, std::size_t bin, double leastChange) {
    const std::span<const double> rates = load.rates;
    const auto before = rates.subspan(bin - 1 - lastingBins, lastingBins);
    const auto after = rates.subspan(bin, lastingBins);
    Event jump{
        .kind = EventKind::load, .before = meanOf(before), .after = meanOf(after.subspan(1))};
    const bool rises = jump.after > jump.before;
    if (std::abs(jump.after - jump.before) < leastChange ||
        std::ranges::min(rises ? after : before) <
            leastRatio * std::ranges::max(rises ? before : after)) {
        return std::nullopt;
    }
    double binsOfNewLoad = 0;
    for (const double rate : rates.subspan(bin - 1, 2)) {
        binsOfNewLoad += std::clamp((rate - jump.before) / (jump.after - jump.before), 0.0, 1.0);
    }
    jump.time = std::llround((static_cast<double>(bin) + 1 - binsOfNewLoad) *
                             static_cast<double>(load.width));
    return jump;
}

/// Moves it to the start or stop of the busiest stream that explains it, or else to the next frame.
void pinDown(Event& jump, Nanos reach, const Network& network, const Tracks& tracks) {
    const EventKind cause = jump.after > jump.before ? EventKind::start : EventKind::stop;
    const auto intervalOf = [&](const Event& event) {
        return network.streams[*event.stream].intervalNs();
    };
    const Event* best = nullptr;
    for (const Event& each : network.events) {
        if (each.kind == cause && std::abs(each.time - jump.time) <= reach &&
            (best == nullptr || intervalOf(each) < intervalOf(*best))) {
            best = &each;
        }
    }
    if (best != nullptr) {
        std::tie(jump.time, jump.packet) = std::tie(best->time, best->packet);
        return;
    }
    std::optional<CapturedFrame> next;
    for (const NetworkStream& stream : network.streams) {
        const std::optional<CapturedFrame> own =
            firstFrameFrom(*tracks[stream.track], network.start + jump.time);
        next = own && (!next || own->time < next->time) ? own : next;
    }
    jump.packet = next ? next->packet : std::nullopt;
}

} // namespace

std::vector<Event> loadJumpsOf(const Network& network, const Tracks& tracks,
                               const Progress& progress) {
    // Whole cycles, or steady traffic would seem to come and go.
    const double cycle = std::max(network.cycleNs().value_or(0), 1.0);
    const double least = std::max(static_cast<double>(network.length) / mostBins, 1e6);
    BinnedLoad load{network.start,
                    std::llround(std::min(std::ceil(least / cycle) * cycle, 0x1p62))};
    load.rates.resize(static_cast<std::size_t>(network.length / load.width));
    std::vector<Event> jumps;
    if (load.rates.size() <= 2 * lastingBins) {
        return jumps;
    }
    for (std::size_t index = 0; index < tracks.size(); ++index) {
        progress.report(index, tracks.size());
        load.add(*tracks[index], progress);
    }
    const double leastChange = std::max(leastJump, std::ranges::max(load.rates) / 10);
    for (std::size_t bin = lastingBins + 1, latest = 0; bin + lastingBins <= load.rates.size();
         ++bin) {
        const std::optional<Event> jump = jumpAt(load, bin, leastChange);
        const auto rises = [](const Event& each) { return each.after > each.before; };
        // The bins before this one may still have some of the load that the last jump left.
        if (jump && (jumps.empty() || rises(*jump) != rises(jumps.back()) ||
                     bin > latest + lastingBins + 1)) {
            pinDown(jumps.emplace_back(*jump), load.width, network, tracks);
            latest = bin;
        }
    }
    return jumps;
}

} // namespace takt
