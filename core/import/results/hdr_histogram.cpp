#include "core/import/results/formats.h"
#include "core/model/text.h"
#include "core/model/units.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

/// A percentile is printed as a share, to twelve places.
constexpr std::int64_t wholeShare = 1'000'000'000'000;

/// One table, from its headings to its footer.
struct Table {
    ToolResult result{.readings = {.binned = true}};
    std::int64_t total = 0;
    std::optional<std::int64_t> ownTotal;
    bool ended = false;

    bool isWhole() const { return ended && ownTotal <= total; }

    void takeFooter(std::string_view line, Nanos unit) {
        Statistics& own = result.readings.statistics;
        if (line.starts_with("#[Mean")) {
            own.mean = quantityAfter(line, "=", unit);
        }
        if (line.starts_with("#[Max")) {
            own.max = quantityAfter(line, "=", unit);
        }
        if (const std::size_t at = line.find("StdDev"); at != std::string_view::npos) {
            own.stddev = quantityAfter(line.substr(at), "=", unit);
        }
        if (const std::size_t at = line.find("Total count"); at != std::string_view::npos) {
            ownTotal = numberAfter(line.substr(at), "=");
        }
    }

    void takeRow(std::string_view line, Nanos unit, bool mayBeCut) {
        // It can be written as CSV too.
        const bool commas = line.find_first_of(" \t") == std::string_view::npos;
        const std::vector<std::string_view> cells = commas ? partsOf(line, ',') : wordsOf(line);
        if (cells.size() < 3) {
            return;
        }
        const std::optional<Nanos> value = numberAfter(cells[0], "", unit);
        const std::optional<std::int64_t> share = numberAfter(cells[1], "", wholeShare);
        const std::optional<std::int64_t> upTo = wholeNumber(cells[2]);
        if (!value || !share || !upTo || (mayBeCut && *upTo < total)) {
            return;
        }
        if (*upTo < total) {
            throw InputError("The total count falls here. Give each histogram its headings.");
        }
        result.bins[*value] += *upTo - std::exchange(total, *upTo);
        // With six places, earlier rows round to 1 too, but their 1/(1-Percentile) is finite.
        ended = *share >= wholeShare && (cells.size() == 3 || !numberAfter(cells[3], ""));
    }
};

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
    const std::string_view unended = withoutBlankEnds(file.unendedLine());
    std::vector<Table> tables;
    file.forEachLine([&](std::string_view line) {
        if (has(line, "TotalCount")) {
            tables.emplace_back();
        } else if (!tables.empty() && line.starts_with("#[") && line.ends_with(']')) {
            tables.back().takeFooter(line, *options.unit);
        } else if (!tables.empty()) {
            tables.back().takeRow(line, *options.unit, line.data() == unended.data());
        }
    });
    RunData data = resultsRun("HdrHistogram", "the program that made the histogram");
    if (!std::ranges::all_of(tables, &Table::isWhole)) {
        worsen(data.run, RunState::partial, "cut_file",
               "The histogram is cut off before its last percentile, so its worst samples are "
               "missing. Import the whole of it.");
    }
    if (unended.starts_with("#[") && !unended.ends_with(']')) {
        data.run.notices.push_back(file.cutNotice());
    }
    for (std::size_t index = 0; index < tables.size(); ++index) {
        ToolResult& result = tables[index].result;
        result.name = "HdrHistogram" + runSuffix(index, tables.size());
        result.metric = options.metric.value_or(Metric::roundTrip);
        if (!options.metric) {
            result.notices.push_back(note(
                "metric_assumed", "It is taken for a round trip. If it is not, give --metric."));
        }
        addResult(data, std::move(result), options);
    }
    return data;
}

} // namespace takt
