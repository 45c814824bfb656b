// Study B's table: runs sorted into cells by two of their tags.
#pragma once

#include "core/model/run.h"

#include <span>

namespace takt {

/// Tags' keys; "name" is the run's name. An empty one gives a single row or column.
struct GridAxes {
    std::string rows;
    std::string columns;

    bool operator==(const GridAxes&) const = default;
};

/// A sum over runs, some of which may not know their part.
struct Total {
    std::int64_t known = 0;
    bool whole = true;

    /// Empty unless it is whole, or at least shows that there were some.
    std::optional<std::int64_t> value() const {
        return whole || known > 0 ? std::optional(known) : std::nullopt;
    }
};

/// The repeats of one combination, pooled.
struct GridCell {
    /// Positions among the runs that the grid was made of.
    std::vector<std::size_t> members;
    std::vector<RunId> ids;
    /// "no run", "failed", "1 of 3 partial", "no samples"; empty if all is as it should be.
    std::string state;
    /// What its runs' labels say, such as "emulated".
    std::string origin;
    bool hostTimestamped = false;
    std::optional<Metric> metric;
    std::int64_t samples = 0;
    std::optional<double> min;
    std::optional<double> mean;
    std::optional<double> max;
    Total missedDeadlines;
    Total lateCycles;
    Total lost;
    /// It has the highest max of a column in which others are lower.
    bool worst = false;
    /// The judged statistic of the baseline that it stands against, unless it is that baseline.
    std::optional<double> baseline;

    /// The max of a latency, and peak-to-peak of a deviation.
    std::optional<double> judged() const {
        return !max || isLatency(metric.value_or(Metric::roundTrip)) ? max : *max - *min;
    }

    bool troubled() const { return missedDeadlines.known + lateCycles.known + lost.known > 0; }
};

struct Grid {
    GridAxes axes;
    /// The metric. A column that has another says so in its name.
    std::string title;
    /// Each with the value of any further tag that keeps it apart from another.
    std::vector<std::string> rows;
    std::vector<std::string> columns;
    /// By row, then by column.
    std::vector<std::vector<GridCell>> cells;
    /// Of the runs, each once.
    std::vector<Nanos> deadlines;
    std::vector<std::string> notes;
};

/// Runs need not be measured. Only repeats are pooled: runs that differ in anything else get rows
/// or columns of their own. Throws InputError if no run has one of the tags, or they are the same.
Grid makeGrid(std::span<const Picked> runs, const GridAxes& axes);

/// Fills in what was not given: configuration by load, or else the first tags that differ.
GridAxes chooseAxes(std::span<const Picked> runs, const std::optional<std::string>& rows = {},
                    const std::optional<std::string>& columns = {});

/// They are one campaign that crosses two things, or repeats one; or imported runs whose tags cross
/// two things: too many to read side by side.
bool formGrid(std::span<const Picked> runs);

/// The grid of a campaign's main measurements, if its runs form one.
std::optional<Grid> campaignGrid(std::span<const Run> runs);

} // namespace takt
