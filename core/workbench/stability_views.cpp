#include "core/workbench/stability_views.h"

#include <fmt/core.h>

namespace takt {

const char* whyNoStability(const Measurement& measurement) {
    if (measurement.hasCycles()) {
        return whyNoTimeIntervalError(measurement);
    }
    if (!traitsOf(measurement.metric).isTimeError || measurement.backing() != Backing::times) {
        return "MTIE and TDEV are of a time error, a clock's offset, or a stream's cycles.";
    }
    const Readings* readings = measurement.recipeAs<Readings>();
    return readings != nullptr && readings->ofMagnitudes
               ? "A log's summaries have only each interval's largest offset, which gives no MTIE "
                 "or TDEV."
               : nullptr;
}

Stability stabilityOf(const Series& series, const Progress& progress) {
    Stability stability = stabilityOf(*series.samples, progress);
    if (stability.points.empty()) {
        throw InputError(fmt::format("'{}' has no two samples in a row, so it has no MTIE.",
                                     series.picked.run.name));
    }
    return stability;
}

std::vector<std::string> stabilityNotes(const Measurement& measurement,
                                        const Stability& stability) {
    std::vector<std::string> notes{
        measurement.summary.slopePpm ? fmt::format("A frequency offset of {} ppm is taken off, and "
                                                   "the capture's own wander is in it.",
                                                   formatFixed(*measurement.summary.slopePpm, 3))
        : measurement.metric == Metric::timeIntervalError
            ? "It is of the time interval error, so the frequency offset is taken off."
            : "No frequency offset is taken off."};
    notes[0] += " No filter is applied.";
    if (stability.stretches > 1) {
        notes.push_back(fmt::format(
            "Missing samples part it into {} stretches, and no interval reaches across a gap.",
            formatCount(stability.stretches)));
    }
    return notes;
}

Table stabilityTable(const Measurement& measurement, const Stability& stability) {
    Table table{.header = {"Interval (s)", "MTIE (ns)", "TDEV (ns)"},
                .notes = stabilityNotes(measurement, stability)};
    for (const Stability::Point& each : stability.points) {
        const double seconds = static_cast<double>(each.steps) * stability.stepNs / 1e9;
        table.rows.push_back({TableCell::number(seconds, formatNumber(seconds, 6)),
                              TableCell::number(each.mtieNs, formatNumber(each.mtieNs)),
                              each.tdevNs
                                  ? TableCell::number(*each.tdevNs, formatFixed(*each.tdevNs, 2))
                                  : TableCell::unknown()});
    }
    return table;
}

} // namespace takt
