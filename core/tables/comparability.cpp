#include "core/tables/comparability.h"

#include "core/model/text.h"
#include "core/model/units.h"
#include "core/tables/grid.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace takt {
namespace {

constexpr std::int64_t mostCountRatio = 10;

/// What `read` gives for each run, where it gives anything.
template <typename Read>
auto valuesOf(std::span<const Picked> runs, Read read) {
    std::set<typename decltype(read(runs.front()))::value_type> values;
    for (const Picked& picked : runs) {
        if (const auto value = read(picked)) {
            values.insert(*value);
        }
    }
    return values;
}

template <typename Value>
std::string fromTo(const std::set<Value>& durations) {
    return fmt::format("from {} to {}", formatDuration(static_cast<double>(*durations.begin())),
                       formatDuration(static_cast<double>(*durations.rbegin())));
}

const Summary& summaryOf(const Picked& picked) {
    return picked.measurement().summary;
}

void compareTimestamps(std::span<const Picked> runs, std::vector<std::string>& warnings) {
    const auto sources = valuesOf(runs, [](const Picked& each) {
        return summaryOf(each).timestampSource ? summaryOf(each).timestampSource
                                               : timestampSourceOf(each.run);
    });
    if (sources.size() > 1) {
        warnings.push_back(
            fmt::format("These runs were timestamped in different places ({}), and a "
                        "computer's timestamps add jitter of their own.",
                        fmt::join(sources, ", ")));
    }
    const auto steps =
        valuesOf(runs, [](const Picked& each) { return summaryOf(each).resolution; });
    const auto ranges =
        valuesOf(runs, [](const Picked& each) { return summaryOf(each).statistics.range; });
    if (steps.size() > 1 && !ranges.empty() &&
        2 * static_cast<double>(*steps.rbegin()) > *ranges.begin()) {
        warnings.push_back(
            fmt::format("The timestamp resolutions run {}. The coarsest could not have shown "
                        "the narrowest run's spread of {}.",
                        fromTo(steps), formatDuration(*ranges.begin())));
    }
}

void compareSamples(std::span<const Picked> runs, std::vector<std::string>& warnings) {
    const auto counts = valuesOf(runs, [](const Picked& each) {
        const std::optional<std::int64_t> count = summaryOf(each).statistics.count;
        return count > 0 && !summaryOf(each).isOfOneResponder() ? count : std::nullopt;
    });
    if (!counts.empty() && *counts.rbegin() > mostCountRatio * *counts.begin()) {
        warnings.push_back(fmt::format("These runs have from {} to {} samples. A longer run meets "
                                       "rarer events, so their extremes do not compare.",
                                       formatCount(*counts.begin()),
                                       formatCount(*counts.rbegin())));
    }
    const auto counted = valuesOf(runs, [](const Picked& each) {
        const Measurement& own = each.measurement();
        return own.hasCycles() ? std::optional(own.protocol.has_value()) : std::nullopt;
    });
    if (counted.size() > 1) {
        warnings.emplace_back("Only some of these streams have a counter. In the others, a lost "
                              "frame shows as a deviation of a whole period.");
    }
}

/// A grid cannot show a row or a column of which no run was made.
void compareWithPlan(std::span<const Picked> runs, std::vector<std::string>& warnings) {
    const auto valuesIn = [&](std::optional<std::int64_t> CampaignPlace::*member) {
        return valuesOf(runs, [&](const Picked& each) {
            return each.run.campaign ? (*each.run.campaign).*member : std::nullopt;
        });
    };
    const auto places = valuesIn(&CampaignPlace::place);
    const auto planned = valuesIn(&CampaignPlace::runsInPlan);
    if (planned.size() == 1 && std::ssize(places) < *planned.begin() && formGrid(runs)) {
        warnings.push_back(fmt::format("These are {} of their plan's {} runs. If the others were "
                                       "not made, `takt run --resume` makes them.",
                                       places.size(), *planned.begin()));
    }
}

} // namespace

std::vector<std::string> comparabilityWarnings(std::span<const Picked> runs) {
    std::vector<std::string> warnings;
    if (valuesOf(runs, [](const Picked& each) {
            return std::optional(each.run.origin == Origin::measured ||
                                 each.run.origin == Origin::published);
        }).size() > 1) {
        warnings.emplace_back(
            "Only some of these runs are of real hardware, so their times do not compare.");
    }
    compareTimestamps(runs, warnings);
    compareSamples(runs, warnings);
    compareWithPlan(runs, warnings);
    // A sweep's periods are meant to differ.
    const auto periods = valuesOf(runs, [](const Picked& each) {
        return each.run.campaign && each.run.campaign->coordinates.contains("period")
                   ? std::nullopt
                   : summaryOf(each).periodNs;
    });
    if (periods.size() > 1 && *periods.rbegin() > 1.01 * *periods.begin()) {
        warnings.push_back(fmt::format("Their periods differ, {}.", fromTo(periods)));
    }
    const auto deadlines =
        valuesOf(runs, [](const Picked& each) { return summaryOf(each).deadline; });
    if (deadlines.size() > 1) {
        warnings.push_back(fmt::format("Their deadlines run {}, so their misses do not compare.",
                                       fromTo(deadlines)));
    }
    return warnings;
}

} // namespace takt
