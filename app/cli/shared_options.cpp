#include "app/cli/shared_options.h"

#include "app/cli/text_output.h"
#include "core/measure/campaigns.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/workbench/pick.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace takt::cli {

void declareLabels(Arguments& arguments, Labels& labels) {
    arguments.option(
        "--name", "NAME", [&](const std::string& text) { labels.name = checkedName(text); },
        "The run's name. With several files, each file's own follows it");
    arguments.option(
        "--tag", "KEY=VALUE", [&](const std::string& text) { addTag(labels.tags, text); },
        "May be given more than once", Arguments::Times::any);
    arguments.option(
        "--origin", "WORD", [&](const std::string& text) { labels.origin = parseOrigin(text); },
        "measured (default), or emulated, generated or published, which every table and "
        "figure will then say");
}

bool namesPlan(const std::string& word) {
    return word.ends_with(".toml") || (word != "local" && std::filesystem::is_regular_file(word));
}

void declareImportOptions(Arguments& arguments, ImportOptions& options,
                          std::initializer_list<std::string_view> only) {
    for (const ImportOption& option : importOptions()) {
        if (only.size() == 0 || std::ranges::count(only, option.key) > 0) {
            arguments.option(
                std::string("--") + option.key, option.valueName,
                [&](const std::string& text) { option.take(options, text); }, option.help);
        }
    }
}

void declareWhere(Arguments& arguments, KeyValues& tags) {
    arguments.option(
        "--where", "KEY=VALUE", [&](const std::string& text) { addTag(tags, text); },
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
                                               {"latex", TableFormat::latex},
                                               {"tsv", TableFormat::spreadsheet}});
        },
        "text (default), csv, markdown, latex or tsv");
}

std::vector<std::string> RunChoice::takeTags() {
    const auto first = std::stable_partition(
        runs_.begin() + (where_.empty() && !runs_.empty() ? 1 : 0), runs_.end(),
        [](const std::string& word) { return word.find('=') == std::string::npos; });
    std::vector<std::string> tags(first, runs_.end());
    runs_.erase(first, runs_.end());
    return tags;
}

void RunChoice::declareWholeRuns(Arguments& arguments, const char* help) {
    arguments.optionalPositional("RUN", runs_, help);
    declareWhere(arguments, where_);
}

void RunChoice::declare(Arguments& arguments) {
    declareWholeRuns(arguments);
    arguments.option(
        "--measurement", "NAME|INDEX",
        [this](const std::string& wanted) { measurements_.push_back(wanted); },
        "Another than the main one: its number, a part of its name, or its metric. Give it again "
        "to have several of one run",
        Arguments::Times::any);
}

std::vector<Picked> RunChoice::picksOf(const Run& run) const {
    std::vector<Picked> picks;
    for (const std::string& wanted : measurements_) {
        std::ranges::move(pickEach(run, wanted), std::back_inserter(picks));
    }
    return picks.empty() ? std::vector{pick(run, {})} : picks;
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
            found.push_back(workbench.lookUp(word));
        }
    }
    return found;
}

std::vector<Run> RunChoice::runs(const Workbench& workbench) const {
    return workbench.analysed(listed(workbench), ProgressLine().progress());
}

std::vector<Run> RunChoice::listed(const Workbench& workbench) const {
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
    std::vector<Picked> resolved;
    for (const Picked& each : all) {
        if (isMeasured(each) && supersederOf(each.run, all) == nullptr) {
            for (const Picked& own : picksOf(each.run)) {
                resolved.push_back(counted.emplace_back(own));
            }
        } else {
            resolved.push_back(each);
        }
    }
    printWarnings(warningsAbout(counted));
    return resolved;
}

std::vector<Picked> RunChoice::resolve(const Workbench& workbench) const {
    std::vector<Picked> picked;
    if (!runs_.empty()) {
        for (const Run& run : runs(workbench)) {
            std::ranges::move(picksOf(run), std::back_inserter(picked));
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

void BaselineChoice::declare(Arguments& arguments) {
    arguments.option(
        "--baseline", "RUN", [this](const std::string& run) { run_ = run; },
        "One of the runs, against which the others' differences and ratios are given");
}

std::optional<std::size_t> BaselineChoice::among(std::span<const Picked> runs,
                                                 const Workbench& workbench) const {
    if (!run_) {
        return std::nullopt;
    }
    // A name that many campaigns share is clear enough among these.
    const auto name = [](const Picked& each) { return each.run.name; };
    const auto found = !wholeNumber(*run_) && std::ranges::count(runs, *run_, name) == 1
                           ? std::ranges::find(runs, *run_, name)
                           : std::ranges::find(runs, workbench.find(*run_).id,
                                               [](const Picked& each) { return each.run.id; });
    if (found == runs.end()) {
        throw InputError(fmt::format("The baseline, '{}', must be one of the runs.", *run_));
    }
    return static_cast<std::size_t>(found - runs.begin());
}

std::vector<RunId> idsOf(std::span<const Run> runs) {
    std::vector<RunId> ids;
    std::ranges::transform(runs, std::back_inserter(ids),
                           [](const Run& run) { return run.id.value(); });
    return ids;
}

} // namespace takt::cli
