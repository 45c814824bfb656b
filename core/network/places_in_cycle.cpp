#include "core/network/places_in_cycle.h"

namespace takt {

PlacesInCycle placesInCycle(const Wire& wire, std::size_t marker, Span span, std::size_t bins,
                            const Progress& progress) {
    const std::vector<NetworkStream>& streams = wire.network().streams;
    const double period = streams.at(marker).periodNs.value();
    PlacesInCycle places{.binNs = PlacesInCycle::reach * period / static_cast<double>(bins)};
    places.counts.assign(Wire::laneOf(streams.size() - 1) + 1, std::vector<std::int64_t>(bins));
    double start = -std::numeric_limits<double>::infinity();
    const auto take = [&](const WireFrame& frame) {
        const auto time = static_cast<double>(frame.time);
        // The later frames of a burst start none.
        start = frame.stream == marker && time - start >= period / 2 ? time : start;
        if (time < span.from) {
            return;
        }
        if (const double bin = (time - start) / places.binNs; bin < static_cast<double>(bins)) {
            ++places.counts[Wire::laneOf(frame.stream)][static_cast<std::size_t>(bin)];
        } else {
            ++places.outside;
        }
    };
    constexpr std::size_t framesBetweenReports = std::size_t{1} << 20;
    const auto [first, end] = wire.placesOf({span.from - 2 * period, span.to});
    for (std::size_t at = first; at < end; at += framesBetweenReports) {
        progress.report(at - first, end - first);
        wire.forEachFrame(at, std::min(end, at + framesBetweenReports), take);
    }
    return places;
}

} // namespace takt
