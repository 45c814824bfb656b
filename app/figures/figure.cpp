#include "app/figures/figure.h"

#include "app/figures/edits.h"
#include "app/figures/layouts/figure_parts.h"
#include "app/figures/plot_kinds.h"
#include "core/measure/campaigns.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/network/network.h"
#include "core/tables/round_trip_tables.h"

#include <fmt/core.h>

namespace takt {
namespace {

/// So that no figure hides the worst sample.
std::string extremesNote(std::span<const Series> series) {
    const Span all = extremesOf(series);
    return all.width() < 0 ? ""
                           : fmt::format(" In all, the samples run from {} to {}.",
                                         formatDuration(all.from), formatDuration(all.to));
}

void explainMarks(Figure& figure, const FigureRequest& request) {
    std::size_t rings = 0;
    for (Panel& panel : figure.panels) {
        for (Curve& curve : panel.curves) {
            curve.extremes.resize(request.marks ? curve.extremes.size() : 0);
            rings += curve.extremes.size();
        }
    }
    if (rings == 0) {
        figure.markNotes.clear();
    } else if (request.isAgainstTime() || request.isDistribution()) {
        figure.markNotes.emplace_back(request.isDistribution()
                                          ? "A ring marks the highest sample."
                                          : "Rings mark the lowest and the highest sample.");
    }
}

bool endsEarlyByFrame(const Series& series) {
    return hasSamples(series) && series.measurement().hasCycles() &&
           series.measurement().summary.lost > 0;
}

void requireGroups(std::span<const Picked> runs) {
    for (const Picked& picked : runs) {
        if (!isMeasured(picked) || !isOfAllResponders(picked)) {
            throw InputError(fmt::format(
                "What is chosen in '{}' is not the round trip of all the responders to a broadcast "
                "or multicast. Plot it against time instead.",
                picked.run.name));
        }
    }
}

/// Samples without times are drawn against their numbers, and so are those beside them.
FigureRequest alongWhatIsKnown(std::span<const Series> series, FigureRequest request) {
    for (const Series& each : series) {
        if (request.isAgainstTime() && request.along == Along::time && each.samples &&
            each.measurement().backing() == Backing::order) {
            request.along = Along::frame;
            if (request.span) {
                throw InputError(
                    fmt::format("'{}' cannot be drawn against time. {} Choose frame numbers.",
                                each.picked.run.name, whyNotAlong(each.measurement())));
            }
        }
    }
    return request;
}

/// Streams of one run are on one clock, and must not each start from a zero of their own.
void countFromOneStart(std::span<Series> series, const Progress& progress) {
    Nanos start = std::numeric_limits<Nanos>::max();
    for (const Series& each : series) {
        if (each.picked.run.id != series[0].picked.run.id || !each.samples ||
            !isOfCapture(each.picked.run)) {
            return;
        }
        start = std::min(start, each.samples->start);
    }
    for (Series& each : series) {
        if (each.samples->start != start) {
            Samples moved =
                slice(*each.samples, Along::time, wholeSpan(*each.samples, Along::time), progress);
            const Nanos later = std::exchange(moved.start, start) - start;
            moved.coarser.reset();
            each.samples = std::make_shared<Samples>(std::move(moved));
            // Their times count from the stream's own start.
            Summary& summary = each.derived.emplace(Measurement(each.measurement())).summary;
            for (Pattern& pattern :
                 summary.patterns ? std::span(*summary.patterns) : std::span<Pattern>()) {
                pattern.first += later;
                pattern.last += later;
            }
            summary.warmUp = summary.warmUp ? std::optional(*summary.warmUp + later) : std::nullopt;
        }
    }
}

Figure arrangedFigure(std::vector<Series> series, const FigureRequest& request,
                      const Progress& progress);

/// A curve for each, under the run's name.
Figure figureOfThreads(const Series& all, FigureRequest request, const Progress& progress) {
    std::vector<std::string>& labels = request.style.labels;
    for (const Series& each : all.threads) {
        const std::string& thread = each.measurement().name;
        const std::optional<std::string> cpu = all.picked.run.settings.value(thread, "cpu");
        labels.push_back(cpu ? fmt::format("CPU {}: {}", *cpu, thread) : thread);
    }
    Figure figure = arrangedFigure(all.threads, request, progress);
    figure.title = runLabel(all.picked.run);
    std::vector<Curve>& curves = figure.panels[0].curves;
    // The title has what is said of the run.
    for (std::size_t index = 0; index < curves.size() && curves.size() == labels.size(); ++index) {
        curves[index].label = labels[index];
    }
    return figure;
}

Figure arrangedFigure(std::vector<Series> series, const FigureRequest& request,
                      const Progress& progress) {
    if (!request.panelsBy && request.style.labels.size() > series.size()) {
        throw InputError(fmt::format("There are {} labels for {}.", request.style.labels.size(),
                                     formatCount(std::ssize(series), "run")));
    }
    if (request.isDistribution() && series.size() == 1 && !series[0].threads.empty() &&
        !request.panelsBy && request.style.labels.empty()) {
        return figureOfThreads(series[0], request, progress);
    }
    if (request.isAgainstTime() && request.along == Along::time) {
        countFromOneStart(series, progress.silent());
    }
    std::vector<Picked> runs;
    for (Series& each : series) {
        if (request.span && !request.isAgainstTime()) {
            each = within(each, request.along, *request.span, progress);
        }
        runs.push_back(each.picked);
    }
    if (const auto ofSummaries = plotKind(request.kind).ofSummaries) {
        std::vector<Run> whole;
        std::ranges::transform(runs, std::back_inserter(whole), &Picked::run);
        return ofSummaries(whole);
    }
    if (request.kind == FigureKind::responders) {
        requireGroups(runs);
    }
    return (request.panelsBy ? figureOfGrid : figureOfRuns)(series, runs, request, progress);
}

} // namespace

std::optional<int> Figure::wantedHeight() const {
    int sum = 0;
    for (const Panel& each : panels) {
        sum += each.height.value_or(0);
    }
    return sum > 0 ? std::optional(sum) : std::nullopt;
}

Figure makeFigure(std::span<const Series> series, const FigureRequest& wanted,
                  const Progress& progress) {
    if (const auto ofNetwork = plotKind(wanted.kind).ofNetwork) {
        if (series.empty() || std::ranges::any_of(series, [&](const Series& each) {
                return each.picked.run.id != series[0].picked.run.id;
            })) {
            throw InputError("That kind of figure shows one run. Choose one.");
        }
        Figure figure = ofNetwork(series, wanted, progress);
        if (applyEdits(figure, wanted)) {
            figure.notes.emplace_back("Some of it lies beyond the axes.");
        }
        return figure;
    }
    const FigureRequest request = alongWhatIsKnown(series, wanted);
    Figure figure = arrangedFigure({series.begin(), series.end()}, request, progress);
    const bool cut = applyEdits(figure, request);
    explainMarks(figure, request);
    if (request.isAgainstTime() && request.along == Along::frame &&
        std::ranges::any_of(series, endsEarlyByFrame)) {
        figure.notes.emplace_back(
            "Only frames that were seen are numbered, so loss leaves no gap.");
    }
    if (request.span) {
        figure.notes.push_back(
            fmt::format("Shown: only {}.{}",
                        spanText(request.along, *request.span, series.front().measurement().metric),
                        extremesNote(series)));
    } else if (cut) {
        figure.notes.push_back("Some of it lies beyond the axes." + extremesNote(series));
    }
    return figure;
}

} // namespace takt
