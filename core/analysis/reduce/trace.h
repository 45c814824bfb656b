#pragma once

#include "core/analysis/samples/samples.h"
#include "core/model/progress.h"

namespace takt {

/// What a trace runs along: ns since the first frame, or the frame's number.
enum class Along { time, frame };

struct Span {
    double from = 0;
    double to = 0;

    double width() const { return to - from; }
    bool operator==(const Span&) const = default;
};

/// Where samples and their chunks lie along a trace.
class SampleAxis {
public:
    SampleAxis(const Samples& samples, Along along)
        : column_(along == Along::time ? Samples::time : Samples::frame),
          origin_(along == Along::time ? samples.start : 0) {}

    std::size_t column() const { return column_; }
    double at(std::int64_t value) const { return static_cast<double>(value - origin_); }
    Span spanOf(ChunkHead chunks) const {
        return {at(chunks[column_].extent.min), at(chunks[column_].extent.max)};
    }

private:
    std::size_t column_;
    std::int64_t origin_;
};

struct TracePoint {
    double at = 0;
    double ns = 0;
};

/// Samples reduced to what a plot can show.
struct Trace {
    /// In order along the axis. Every one is a real sample.
    std::vector<TracePoint> points;
    /// False if some were left out for lying between the lowest and highest of their column.
    bool everySample = true;
};

/// From the first frame to the last sample.
Span wholeSpan(const Samples& samples, Along along);

/// Lets `trace` take as long for a day's run as for a minute's. Where a column then has hundreds of
/// samples, its extreme may give way to a greater one within a quarter of a column.
void makeZoomable(Samples& samples, const Progress& progress = {});

/// Divides the span into columns, and keeps the lowest and the highest sample of each, so no
/// extreme is lost at any zoom. Keeps all, if they are no more than that would give.
Trace trace(const Samples& samples, Along along, Span span, int columnCount,
            const Progress& progress = {});

} // namespace takt
