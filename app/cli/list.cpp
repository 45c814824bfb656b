#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/measure/campaigns.h"
#include "core/workbench/run_search.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class List final : public Command {
public:
    void declare(Arguments& arguments) override {
        declareWhere(arguments, where_);
        arguments.option(
            "--search", "TERMS", [this](const std::string& text) { search_ = RunSearch(text); },
            "Words, KEY=VALUE, and name:, tag:, device:, kernel:, date:, from: or until:");
        arguments.option(
            "--sort", "WORD", [this](const std::string& word) { sort_ = oneOf(word, sortKeys()); },
            "Instead of by id: date or name; or, largest first, worst, range, max, mean, min, "
            "stddev, p99, "
            "lost, missed or frames");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        std::vector<Picked> found;
        for (Run& run : runsWhere(workbench.runs(), where_)) {
            if (!search_ || search_->matches(run)) {
                found.push_back({std::move(run)});
            }
        }
        if (sort_) {
            std::ranges::sort(
                found, [&](const auto& a, const auto& b) { return sortsBefore(a, b, *sort_); });
        }
        std::vector<Run> runs;
        std::ranges::transform(found, std::back_inserter(runs),
                               [](Picked& each) { return std::move(each.run); });
        if (runs.empty() && (search_ || !where_.empty())) {
            fmt::print(stderr, "No run in {} {}.\n", workbench.path(),
                       search_ ? "matches" : "has those tags");
        } else if (runs.empty()) {
            fmt::print(stderr,
                       "There are no runs in {}. Try 'takt import FILE' or 'takt example'.\n",
                       workbench.path());
        }
        printRunList(common, runs);
        if (const auto waiting = std::ranges::count(runs, true, &Run::awaitsAnalysis);
            waiting > 0) {
            printWarnings({fmt::format("{} of these {} not analysed yet. 'takt refresh' does that.",
                                       waiting, waiting == 1 ? "is" : "are")});
        }
    }

private:
    KeyValues where_;
    std::optional<RunSearch> search_;
    std::optional<SortKey> sort_;
};

} // namespace

CommandEntry listCommand() {
    return {"list", "List the stored runs", std::make_unique<List>()};
}

} // namespace takt::cli
