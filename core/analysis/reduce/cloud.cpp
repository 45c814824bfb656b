#include "core/analysis/reduce/cloud.h"

#include <algorithm>

namespace takt {
namespace {

constexpr std::size_t rowCount = 128;
constexpr std::size_t mostSingles = 5000;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <typename Visit>
void forEachInSpan(const Samples& samples, Along along, Span span, const Progress& progress,
                   Visit visit) {
    const SampleAxis axis(samples, along);
    std::vector<std::int64_t> places;
    std::vector<std::int64_t> values;
    const auto touches = [&](ChunkHead chunks) {
        const Span own = axis.spanOf(chunks);
        return own.to >= span.from && own.from <= span.to;
    };
    samples.track.forEachChunk(touches, [&](ChunkHead chunk) {
        progress.throwIfCancelled();
        samples.track.read(chunk[axis.column()], places);
        samples.track.read(chunk[Samples::value], values);
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (const double place = axis.at(places[row]); place >= span.from && place <= span.to) {
                visit(place, samples.sample(values[row]));
            }
        }
    });
}

void merge(Streak& streak, const Streak& other) {
    streak.at = other.highNs > streak.highNs ? other.at : streak.at;
    streak.lowNs = std::min(streak.lowNs, other.lowNs);
    streak.highNs = std::max(streak.highNs, other.highNs);
}

std::size_t binOf(double value, Span span, std::size_t bins) {
    const double share = (value - span.from) / std::max(span.width(), 1.0);
    return std::min(static_cast<std::size_t>(share * static_cast<double>(bins)), bins - 1);
}

/// `cells` are column after column. Neighbours in a column become one streak.
std::vector<Streak> joined(const std::vector<Streak>& cells) {
    const auto used = [&](std::size_t index) { return cells[index].lowNs <= cells[index].highNs; };
    std::vector<Streak> streaks;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (used(index) && index % rowCount > 0 && used(index - 1)) {
            merge(streaks.back(), cells[index]);
        } else if (used(index)) {
            streaks.push_back(cells[index]);
        }
    }
    return streaks;
}

} // namespace

std::vector<Streak> cloud(const Samples& samples, Along along, Span span, int columnCount,
                          const Progress& progress) {
    std::vector<Streak> streaks;
    Span values{infinity, -infinity};
    forEachInSpan(samples, along, span, progress, [&](double at, double ns) {
        values = {std::min(values.from, ns), std::max(values.to, ns)};
        if (streaks.size() <= mostSingles) {
            streaks.push_back({at, ns, ns});
        }
    });
    if (streaks.size() > mostSingles) {
        const auto columns = static_cast<std::size_t>(columnCount);
        std::vector<Streak> cells(columns * rowCount, {0, infinity, -infinity});
        forEachInSpan(samples, along, span, progress, [&](double at, double ns) {
            merge(cells[binOf(at, span, columns) * rowCount + binOf(ns, values, rowCount)],
                  {at, ns, ns});
        });
        streaks = joined(cells);
    }
    std::ranges::stable_sort(streaks, {}, &Streak::at);
    return streaks;
}

} // namespace takt
