#include "core/import/recording_import.h"
#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

void readFigures(std::string_view line, Nanos unit, Statistics& own) {
    if (line.starts_with("#[Mean")) {
        own.mean = figureAfter(line, "=", unit);
    }
    if (line.starts_with("#[Max")) {
        own.max = figureAfter(line, "=", unit);
    }
    if (const std::size_t at = line.find("StdDev"); at != std::string_view::npos) {
        own.stddev = figureAfter(line.substr(at), "=", unit);
    }
}

} // namespace

std::optional<RunData> readHdrHistogram(const TextFile& file, const ImportOptions& options) {
    if (!file.mentions("TotalCount") || !file.mentions("1/(1-Percentile)")) {
        return std::nullopt;
    }
    if (!options.unit) {
        throw Ambiguous(fmt::format(
            "{} is an HdrHistogram, which does not say its unit. Give --unit ns, us, ms or s.",
            file.path()));
    }
    Result result{.name = "HdrHistogram",
                  .metric = options.metric.value_or(Metric::roundTrip),
                  .readings = {.binned = true}};
    Statistics& own = result.readings.statistics;
    std::int64_t total = 0;
    bool ended = false;
    file.forEachLine([&](std::string_view line) {
        if (line.starts_with("#[") && line.ends_with(']')) {
            readFigures(line, *options.unit, own);
            return;
        }
        // It can be written as CSV too.
        const bool commas = line.find_first_of(" \t") == std::string_view::npos;
        const std::vector<std::string_view> cells = commas ? partsOf(line, ',') : wordsOf(line);
        const std::optional<Nanos> value =
            cells.size() >= 3 ? numberAfter(cells[0], "", *options.unit) : std::nullopt;
        const std::optional<std::int64_t> upTo = value ? wholeNumber(cells[2]) : std::nullopt;
        if (!upTo) {
            return;
        }
        if (*upTo < total) {
            throw InputError("The total count falls here. Keep one histogram to a file.");
        }
        result.bins[*value] += *upTo - std::exchange(total, *upTo);
        ended = numberAfter(cells[1], "") == 1;
    });
    RunData data = resultsRun("HdrHistogram", "the program that made the histogram");
    if (!ended) {
        worsen(data.run, RunState::partial, "cut_file",
               "The histogram is cut off before its last percentile, so its worst samples are "
               "missing.");
    }
    if (const std::string_view last = withoutBlankEnds(file.unendedLine());
        last.starts_with("#[") && !last.ends_with(']')) {
        data.run.notices.push_back(file.cutNotice());
    }
    if (!options.metric) {
        result.notices.push_back(
            note("metric_assumed", "It is taken for a round trip. If it is not, give --metric."));
    }
    addResult(data, std::move(result), options);
    return data;
}

} // namespace takt
