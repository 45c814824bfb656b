#include "core/import/csv/unread_tables.h"

#include "core/model/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace takt {
namespace {

using Column = ColumnTraits;
using Columns = std::vector<Column>;

constexpr double mostly = 0.5;
/// A grid's step may be rounded now and then. Measured times are far less even.
constexpr double nearlyAlways = 0.98;

bool varies(const Column& column) {
    return std::ranges::adjacent_find(column.values, std::not_equal_to()) != column.values.end();
}

bool isTimeAxis(const Column& column) {
    return column.dates || (column.isNamedTime() && !column.isNamedLatency() && column.monotonic);
}

bool isNamedBins(const Column& column) {
    return column.has({"bin", "bins", "bucket", "buckets", "histogram"});
}

/// It says how often, and is no running number.
bool isWeight(const Column& column) {
    if (column.hasUnit() || !varies(column)) {
        return false;
    }
    return column.has({"percentile", "quantile", "cdf", "ccdf", "pdf", "density", "probability"}) ||
           (!column.stepsEvenly(mostly) &&
            (column.has({"percent", "percentage", "share", "fraction"}) || column.name == "%" ||
             (column.couldBeCounts() &&
              column.has({"count", "counts", "cnt", "n", "frequency", "freq", "samples", "hits",
                          "occurrences", "anzahl", "häufigkeit"}))));
}

/// The column of counts, if the others are their bins.
const Column* weightsIn(const CsvTable& table, const Columns& columns) {
    const auto weight = std::ranges::find_if(columns, isWeight);
    if (weight == columns.end()) {
        return nullptr;
    }
    const auto couldBeBins = [&](const Column& each) {
        if (&each == &*weight || each.values.size() < 3 || each.dates) {
            return false;
        }
        if (isTimeAxis(each)) {
            return columns.size() == 2 && each.stepsEvenly(nearlyAlways);
        }
        // Under "count" alone they may be in any order. "retry_count" proves less.
        const bool distinct =
            std::set(each.values.begin(), each.values.end()).size() == each.values.size();
        return std::ranges::none_of(columns, isTimeAxis) && !each.isSequence() &&
               (!each.numbersRows() || columns.size() == 2) &&
               ((weight->words.size() <= 1 && distinct && columns.size() == 2) ||
                (std::ranges::is_sorted(each.values) && varies(each) && !each.isCount()));
    };
    // Bins such as "10-20" are no column of numbers.
    const bool named = columns.size() == 1 || std::ranges::any_of(columns, isNamedBins) ||
                       has(lowerCase(table.headings()[0]), "bucket");
    return named || std::ranges::any_of(columns, couldBeBins) ? &*weight : nullptr;
}

/// A rising column, and beside it only whole numbers of no known kind.
bool hasShapeOfHistogram(const Columns& columns) {
    return columns.size() > 1 && !isTimeAxis(columns[0]) && !columns[0].isSequence() &&
           (!columns[0].isCount() || columns[0].hasUnit()) &&
           std::ranges::is_sorted(columns[0].values) &&
           (columns[0].stepsEvenly(mostly) || columns[0].rises()) &&
           std::all_of(columns.begin() + 1, columns.end(),
                       [](const Column& each) {
                           return each.couldBeCounts() && !each.isNamedLatency() &&
                                  !each.isNamedTime() && !each.rises() && !each.stepsEvenly(mostly);
                       }) &&
           std::any_of(columns.begin() + 1, columns.end(), varies);
}

bool isNamedChannel(const Column& column) {
    return std::ranges::any_of(column.words, [](std::string_view word) {
        const std::string_view stem = word.substr(0, word.find_first_of("0123456789"));
        return stem == "channel" || stem == "ch" || stem == "logic" || stem == "digital" ||
               (stem == "d" && stem != word);
    });
}

bool isOfVoltages(const Columns& columns) {
    return columns.size() > 1 && columns[0].monotonic && !columns[0].isNamedLatency() &&
           std::all_of(columns.begin() + 1, columns.end(), [](const Column& each) {
               return !each.hasUnit() && !each.isNamedLatency() &&
                      (each.has({"v", "mv", "volt", "volts", "voltage", "ampl"}) ||
                       (isNamedChannel(each) && !each.couldBeCounts()));
           });
}

} // namespace

/// A logic analyser writes a row at each change of a channel, or at each tick of its own clock.
bool isOfLevels(const Columns& columns) {
    const Column* time = columns.empty() || columns[0].holdsLevels() ? nullptr : columns.data();
    const std::span levels = std::span(columns).subspan(time != nullptr ? 1 : 0);
    if (levels.empty() || !std::ranges::all_of(levels, &Column::holdsLevels) ||
        (time != nullptr && (!time->monotonic || time->isNamedLatency()))) {
        return false;
    }
    const std::size_t rows = levels[0].values.size();
    std::size_t changes = 0;
    for (std::size_t row = 1; row < rows; ++row) {
        changes += std::ranges::any_of(levels,
                                       [&](const Column& each) {
                                           return row < each.values.size() &&
                                                  each.values[row] != each.values[row - 1];
                                       })
                       ? 1U
                       : 0U;
    }
    // Its first and last rows are the capture's ends, and no edges.
    return std::ranges::any_of(levels, isNamedChannel) ||
           (time != nullptr && changes > 1 &&
            (changes + 2 >= rows || time->stepsEvenly(nearlyAlways)));
}

void refuseUnreadTable(const CsvTable& table, const Columns& columns,
                       const ImportOptions& options) {
    const std::string& path = table.file().path();
    constexpr const char* histogramsRead =
        "Histograms are read only as cyclictest and HdrHistogram write them. Give a table with a "
        "row for each sample";
    if (const Column* weights = weightsIn(table, columns)) {
        throw InputError(fmt::format("{} is a histogram: '{}' says how often each value came. {}.",
                                     path, weights->name, histogramsRead));
    }
    if (const bool levels = isOfLevels(columns); levels || isOfVoltages(columns)) {
        throw InputError(fmt::format(
            "{} is {} export, whose rows are a signal's levels and not frames. That is not read. "
            "Give a logic analyser's export with a column of times, or a CSV with only the times "
            "of one kind of edge.",
            path, levels ? "a logic analyser's" : "an oscilloscope's"));
    }
    if (!options.columns && !options.timeColumn && hasShapeOfHistogram(columns)) {
        throw Ambiguous(fmt::format(
            "{} looks like a histogram: '{}' rises, and beside it are only whole numbers. {}, "
            "under headings such as time_s and rtt_us.",
            path, columns[0].name, histogramsRead));
    }
}

} // namespace takt
