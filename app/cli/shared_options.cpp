#include "app/cli/shared_options.h"

#include "app/cli/text_output.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/tables/run_tags.h"
#include "core/workbench/pick.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace takt::cli {

namespace {

void takeName(Labels& labels, const std::string& name) {
    if (name.find_first_not_of(' ') == std::string::npos) {
        throw InputError("A run's name cannot be empty.");
    }
    labels.name = name;
}

void takeTag(KeyValues& tags, const std::string& tag) {
    const std::size_t equals = tag.find('=');
    if (equals == 0 || equals == std::string::npos) {
        throw InputError("'" + tag + "' is not of the form KEY=VALUE, such as kernel=6.1-rt.");
    }
    if (!tags.emplace(tag.substr(0, equals), tag.substr(equals + 1)).second) {
        throw InputError("The key '" + tag.substr(0, equals) + "' is given twice.");
    }
}

} // namespace

void declareLabels(Arguments& arguments, Labels& labels) {
    arguments.option(
        "--name", "NAME", [&](const std::string& text) { takeName(labels, text); },
        "The run's name. With several files, each file's own follows it");
    arguments.option(
        "--tag", "KEY=VALUE", [&](const std::string& text) { takeTag(labels.tags, text); },
        "May be given more than once", Arguments::Times::any);
    arguments.option(
        "--origin", "WORD", [&](const std::string& text) { labels.origin = parseOrigin(text); },
        "measured (default), or emulated, generated or published, which every table and "
        "figure will then say");
}

bool namesPlan(const std::string& word) {
    return word.ends_with(".toml") || (word != "local" && std::filesystem::is_regular_file(word));
}

void declareImportOptions(Arguments& arguments, ImportOptions& options) {
    arguments.option(
        "--filter", "BPF", [&](const std::string& text) { options.filter = text; },
        "Only the frames that match, as for tcpdump: 'udp dst port 7788'");
    arguments.option(
        "--period", "PERIOD",
        [&](const std::string& text) { options.periodNs = parsePeriod(text); },
        "The nominal period, such as 1ms or 4800Hz; else it is inferred");
    arguments.option(
        "--deadline", "DURATION",
        [&](const std::string& text) { options.deadlineNs = parseDuration(text); },
        "For round trips, such as 1ms; period deviation has no deadline");
}

void declareWhere(Arguments& arguments, KeyValues& tags) {
    arguments.option(
        "--where", "KEY=VALUE", [&](const std::string& text) { takeTag(tags, text); },
        "Only the runs with this tag; may be given more than once. campaign=last is the latest",
        Arguments::Times::any);
}

void declareMeasurement(Arguments& arguments, std::optional<std::string>& measurement) {
    arguments.option(
        "--measurement", "NAME|INDEX", [&](const std::string& text) { measurement = text; },
        "Another than each run's main one, as 'takt show' lists them");
}

void declareFormat(Arguments& arguments, TableFormat& format) {
    arguments.option(
        "--format", "WORD",
        [&](const std::string& word) {
            format = oneOf<TableFormat>(word, {{"text", TableFormat::text},
                                               {"csv", TableFormat::csv},
                                               {"markdown", TableFormat::markdown},
                                               {"latex", TableFormat::latex}});
        },
        "text (default), csv, markdown or latex");
}

void RunChoice::declareWholeRuns(Arguments& arguments) {
    arguments.optionalPositional("RUN", runs_, "Ids or names, or FIRST..LAST for every id between");
    declareWhere(arguments, where_);
}

void RunChoice::declare(Arguments& arguments) {
    declareWholeRuns(arguments);
    declareMeasurement(arguments, measurement_);
}

std::vector<Run> RunChoice::named(const Workbench& workbench) const {
    std::vector<Run> found;
    for (const std::string& word : runs_) {
        const std::size_t dots = std::min(word.find(".."), word.size());
        const std::optional<std::int64_t> first = wholeNumber(word.substr(0, dots));
        const std::optional<std::int64_t> last =
            wholeNumber(word.substr(std::min(dots + 2, word.size())));
        const std::size_t before = found.size();
        if (first && last) {
            std::ranges::copy_if(workbench.runs(), std::back_inserter(found), [&](const Run& run) {
                return number(*run.id) >= *first && number(*run.id) <= *last;
            });
        }
        if (found.size() == before) {
            found.push_back(workbench.find(word));
        }
    }
    return found;
}

std::vector<Run> RunChoice::runs(const Workbench& workbench) const {
    if (runs_.empty() && where_.empty()) {
        throw InputError("RUN is required, or --where KEY=VALUE. 'takt list' shows the runs.");
    }
    std::vector<Run> found = runsWhere(runs_.empty() ? workbench.runs() : named(workbench), where_);
    if (found.empty()) {
        std::string tags;
        for (const auto& [key, value] : where_) {
            tags += fmt::format("{}{}={}", tags.empty() ? "" : " and ", key, value);
        }
        throw InputError(fmt::format("No run {} has {}. 'takt list' shows their tags.",
                                     runs_.empty() ? "in " + workbench.path() : "of those", tags));
    }
    return found;
}

std::vector<Picked> RunChoice::resolveForGrid(const Workbench& workbench) const {
    std::vector<Picked> all;
    for (Run& run : runs(workbench)) {
        all.push_back({std::move(run)});
    }
    std::vector<Picked> counted;
    for (Picked& each : all) {
        if (isMeasured(each) && supersederOf(each.run, all) == nullptr) {
            each = pick(each.run, measurement_);
            counted.push_back(each);
        }
    }
    printWarnings(warningsAbout(counted));
    return all;
}

std::vector<Picked> RunChoice::resolve(const Workbench& workbench) const {
    std::vector<Picked> picked;
    if (!runs_.empty()) {
        for (Run& run : runs(workbench)) {
            picked.push_back(pick(std::move(run), measurement_));
        }
        printWarnings(warningsAbout(picked));
        return picked;
    }
    const std::vector<Picked> all = resolveForGrid(workbench);
    for (const Picked& each : all) {
        const Run* by = supersederOf(each.run, all);
        if (by == nullptr && isMeasured(each)) {
            picked.push_back(each);
            continue;
        }
        printWarnings(
            {fmt::format("Run {}, {}, is left out: {}.", number(*each.run.id), runLabel(each.run),
                         by != nullptr ? fmt::format("run {} completed it", number(*by->id))
                                       : "it has no measurements")});
    }
    if (picked.empty()) {
        throw InputError("None of the runs with those tags has any measurements.");
    }
    return picked;
}

} // namespace takt::cli
