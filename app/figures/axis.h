#pragma once

#include "app/figures/request.h"
#include "core/model/measurement.h"

namespace takt {

/// Samples with less than this share of an axis cannot be read.
inline constexpr double sliver = 0.05;

/// Or a limit.
struct Deadline {
    double ns = 0;
    std::string label;
    /// Dotted, to tell it from a deadline beside it.
    bool isLimit = false;

    bool operator==(const Deadline&) const = default;
};

struct Tick {
    double at = 0;
    std::string label;
};

struct FigureAxis {
    enum class Quantity { count, duration, percentile, date, none };

    std::string label;
    Span range;
    /// How many ns, or frames, one unit of the axis is.
    double unit = 1;
    Quantity quantity = Quantity::count;
    bool logarithmic = false;
    /// On a logarithmic axis, the place below 1 that stands for zero.
    std::optional<double> zeroAt;
    /// If set, the axis is linear within about so many ns of zero, and logarithmic beyond.
    std::optional<double> knee;
    /// If there are none, they are chosen to suit the range.
    std::vector<Tick> ticks;
    /// Each is named, and is a line across the panel unless it lies beyond the range.
    std::vector<Deadline> deadlines;
    /// Its ticks have no labels, as the panel below has them.
    bool bare = false;
    /// Along a run: what its points are called.
    std::string item = "frame";
    /// Of a duration, as its label has it.
    std::string unitSymbol;

    bool hasScaleOf(const FigureAxis& other) const {
        return range == other.range && unit == other.unit && knee == other.knee;
    }
    /// Where on the axis so many ns, frames or % stand; and the reverse.
    double place(double value) const;
    double valueAt(double place) const;
    /// The value at a place, with its unit.
    std::string describe(double place) const;
    /// Throws InputError if it is not of the axis's quantity.
    void setRange(const TypedRange& typed);
};

/// With room at both ends, because a point on the very edge of a plot is not drawn.
FigureAxis durationAxis(std::string_view quantity, Span ns, double margin);

/// For sets of samples that span so much each. Left to itself, it turns logarithmic if the
/// narrowest would be a sliver.
FigureAxis samplesAxis(std::string_view quantity, std::span<const Span> sets, double margin,
                       Scale scale, const std::optional<TypedRange>& range);

/// Along a run: time, or the number of the measurement's frame, request or sample.
FigureAxis axisAlong(Along along, Span span, const Measurement& measurement = {});

} // namespace takt
