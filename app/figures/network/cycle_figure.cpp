#include "app/figures/network/lanes.h"
#include "core/measure/campaigns.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/places_in_cycle.h"

#include <fmt/core.h>

#include <numeric>

namespace takt {
namespace {

std::vector<std::int64_t> countsOfRow(const PlacesInCycle& places, const Wire::Lanes& lanes) {
    std::vector<std::int64_t> counts(places.counts.front().size());
    for (std::size_t lane = 0; lane < places.counts.size(); ++lane) {
        if (lanes[lane]) {
            std::ranges::transform(counts, places.counts[lane], counts.begin(), std::plus());
        }
    }
    return counts;
}

/// The least count among the fullest bins that hold nine frames in ten.
std::int64_t leastUsualCount(std::vector<std::int64_t> counts) {
    std::ranges::sort(counts, std::greater());
    std::int64_t wanted = (std::reduce(counts.begin(), counts.end()) * 9 + 9) / 10;
    return std::max<std::int64_t>(
        *std::ranges::find_if(counts, [&](std::int64_t each) { return (wanted -= each) <= 0; }), 1);
}

} // namespace

Figure cycleFigure(std::span<const Series> all, const FigureRequest& request,
                   const Progress& progress) {
    const Series& series = all.front();
    const Network& network = series.wire->network();
    const std::optional<std::size_t> place =
        isMeasured(series.picked) ? network.streamOf(series.measurement()) : std::nullopt;
    if (!place || !network.streams[*place].periodNs) {
        throw InputError(fmt::format("'{}' has no periodic stream, so it has no cycle to fold at.",
                                     series.picked.run.name));
    }
    const NetworkStream* marker = &network.streams[*place];
    const PlacesInCycle places = placesInCycle(
        *series.wire, *place, request.span.value_or(Span{0, static_cast<double>(network.length)}),
        static_cast<std::size_t>(std::max(request.columns / 2, 1)), progress);
    const LaneRows rows(*series.wire, request);
    Panel panel = rows.emptyPanel();
    *panel.height += 20;
    panel.x = durationAxis("Time since " + shortenedName(marker->name),
                           {0, PlacesInCycle::reach * *marker->periodNs}, 0.01);
    panel.x.deadlines = {{*marker->periodNs, "cycle time " + formatDuration(*marker->periodNs)}};
    for (int row = 0; row < rows.count(); ++row) {
        const std::vector<std::int64_t> counts = countsOfRow(places, rows.lanesOf(row));
        for (const auto& [least, height] :
             {std::pair<std::int64_t, double>(1, 0.25), {leastUsualCount(counts), 0.75}}) {
            rows.addRuns(panel, row, counts.size(),
                         {0, panel.x.place(places.binNs * static_cast<double>(counts.size()))},
                         height,
                         [&, least = least](std::size_t bin) { return counts[bin] >= least; });
        }
    }
    Figure figure = networkFigureOf(series.picked.run, request);
    figure.panels = {std::move(panel)};
    figure.notes.emplace_back(
        "A thin mark is where any frame of the stream came. The thick ones hold nine in ten.");
    if (places.outside > 0) {
        figure.notes.push_back(fmt::format("Not drawn: {} that came while no cycle was going on.",
                                           formatCount(places.outside, "frame")));
    }
    if (request.span) {
        figure.notes.push_back(fmt::format(
            "Shown: only {}.", spanText(Along::time, *request.span, Metric::periodDeviation)));
    }
    return figure;
}

} // namespace takt
