#include "core/analysis/reduce/trace.h"

namespace takt {
namespace {

constexpr std::size_t blockRows = 32;
constexpr std::int64_t fewSamples = 100'000;
constexpr std::size_t leastRowsInAColumn = 8;

class Reducer {
public:
    Reducer(Span span, std::size_t columnCount)
        : span_(span), scale_(static_cast<double>(columnCount) / std::max(span.width(), 1.0)),
          columns_(columnCount) {}

    /// Whether samples in these ranges could change the result. Most chunks of a long run cannot,
    /// and are never unpacked.
    bool needs(Span along, Span values) const {
        if (along.to < span_.from || along.from > span_.to) {
            return false;
        }
        const auto first = columns_.begin() + indexOf(std::max(along.from, span_.from));
        const auto last = columns_.begin() + indexOf(std::min(along.to, span_.to));
        return keepsAll() || std::any_of(first, last + 1, [&](const Column& column) {
                   return values.from < column.lowest.ns || values.to > column.highest.ns;
               });
    }

    void add(TracePoint point) {
        if (point.at < span_.from || point.at > span_.to) {
            return;
        }
        if (keepsAll()) {
            all_.push_back(point);
        }
        Column& column = columns_[static_cast<std::size_t>(indexOf(point.at))];
        if (point.ns < column.lowest.ns) {
            column.lowest = point;
        }
        if (point.ns > column.highest.ns) {
            column.highest = point;
        }
    }

    Trace finish() {
        Trace result{.everySample = keepsAll()};
        if (result.everySample) {
            result.points = std::move(all_);
        } else {
            for (const Column& column : columns_) {
                if (column.lowest.ns <= column.highest.ns) {
                    result.points.insert(result.points.end(), {column.lowest, column.highest});
                }
            }
        }
        std::stable_sort(result.points.begin(), result.points.end(),
                         [](const auto& a, const auto& b) { return a.at < b.at; });
        return result;
    }

private:
    struct Column {
        TracePoint lowest{.ns = std::numeric_limits<double>::infinity()};
        TracePoint highest{.ns = -std::numeric_limits<double>::infinity()};
    };

    bool keepsAll() const { return all_.size() <= 2 * columns_.size(); }
    std::ptrdiff_t indexOf(double at) const {
        return std::min(static_cast<std::ptrdiff_t>((at - span_.from) * scale_),
                        std::ssize(columns_) - 1);
    }

    Span span_;
    double scale_;
    std::vector<Column> columns_;
    std::vector<TracePoint> all_;
};

/// In the block that starts at `first`.
std::pair<std::size_t, std::size_t> extremeRows(const std::vector<std::int64_t>& values,
                                                std::size_t first) {
    std::size_t low = first;
    std::size_t high = first;
    for (std::size_t row = first; row < std::min(first + blockRows, values.size()); ++row) {
        low = values[row] < values[low] ? row : low;
        high = values[row] > values[high] ? row : high;
    }
    return {low, high};
}

/// In the chunks that lie wholly within the span.
std::size_t rowsWithin(const Samples& samples, const SampleAxis& axis, Span span) {
    std::size_t rows = 0;
    const auto isCut = [&](ChunkHead chunks) {
        const Span own = axis.spanOf(chunks);
        const bool within = own.from >= span.from && own.to <= span.to;
        rows += within ? chunks[0].rows : 0;
        return !within && own.to >= span.from && own.from <= span.to;
    };
    samples.track.forEachChunk(isCut, [](ChunkHead) {});
    return rows;
}

} // namespace

void makeZoomable(Samples& samples, const Progress& progress) {
    for (Samples* level = &samples; level->count() > fewSamples;) {
        const auto coarser = std::make_shared<Samples>(samples.withoutRows());
        SampleWriter writer(*coarser);
        std::array<std::vector<std::int64_t>, 3> columns;
        const auto& [times, frames, values] = columns;
        level->track.forEachChunk([&](ChunkHead chunk) {
            progress.throwIfCancelled();
            for (std::size_t column = 0; column < columns.size(); ++column) {
                level->track.read(chunk[column], columns[column]);
            }
            for (std::size_t first = 0; first < values.size(); first += blockRows) {
                const auto [low, high] = extremeRows(values, first);
                for (const std::size_t row : {std::min(low, high), std::max(low, high)}) {
                    writer.add(times[row], frames[row], values[row]);
                }
            }
        });
        writer.finish();
        level->coarser = coarser;
        level = coarser.get();
    }
}

Span wholeSpan(const Samples& samples, Along along) {
    const SampleAxis axis(samples, along);
    const Extent extent = samples.track.extent(axis.column());
    return extent.empty()
               ? Span{0, 1}
               : Span{std::min(0.0, axis.at(extent.min)), std::max(1.0, axis.at(extent.max))};
}

Trace trace(const Samples& samples, Along along, Span span, int columnCount,
            const Progress& progress) {
    const SampleAxis axis(samples, along);
    Reducer reducer(span, static_cast<std::size_t>(columnCount));
    std::vector<std::int64_t> places;
    std::vector<std::int64_t> values;
    const auto take = [&](const Samples& level, bool onlyAtEnds) {
        const auto isNeeded = [&](ChunkHead chunks) {
            const Span own = axis.spanOf(chunks);
            const Extent extent = chunks[Samples::value].extent;
            return (!onlyAtEnds || own.from < span.from || own.to > span.to) &&
                   reducer.needs(own, {samples.sample(extent.min), samples.sample(extent.max)});
        };
        level.track.forEachChunk(isNeeded, [&](ChunkHead chunk) {
            progress.throwIfCancelled();
            level.track.read(chunk[axis.column()], places);
            level.track.read(chunk[Samples::value], values);
            for (std::size_t row = 0; row < values.size(); ++row) {
                reducer.add({axis.at(places[row]), samples.sample(values[row])});
            }
        });
    };
    const Samples* level = &samples;
    while (level->coarser && rowsWithin(*level->coarser, axis, span) >=
                                 leastRowsInAColumn * static_cast<std::size_t>(columnCount)) {
        // The coarser level may have dropped the span's worst sample for one just outside it.
        take(*level, true);
        level = level->coarser.get();
    }
    take(*level, false);
    return reducer.finish();
}

} // namespace takt
