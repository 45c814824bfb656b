#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/tables/setup.h"
#include "core/tables/spike_tables.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Compare final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        declareFormat(arguments, format_);
        baseline_.declare(arguments);
        arguments.flag("--setup", setup_,
                       "What differed in their set-up, instead of their statistics");
        arguments.flag("--rank", rank_,
                       "Runs of your own program, from the fewest late cycles to the most, with "
                       "the settings that differ");
        arguments.flag("--grid", grid_,
                       "A grid by two tags, with repeats pooled: configuration by load, or else "
                       "the first that differ");
        arguments.option(
            "--rows", "TAG", [this](const std::string& key) { rows_ = key; },
            "A grid, with a row for each value of this tag");
        arguments.option(
            "--columns", "TAG", [this](const std::string& key) { columns_ = key; },
            "A grid, with a column for each value of this tag");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const bool grid = !setup_ && (grid_ || rows_ || columns_);
        const std::vector<Picked> runs =
            grid || rank_ ? runs_.resolveForGrid(workbench) : runs_.resolve(workbench);
        const std::optional<std::size_t> baseline = baseline_.among(runs, workbench);
        if (grid) {
            Grid cells = makeGrid(runs, chooseAxes(runs, rows_, columns_));
            if (baseline) {
                setBaseline(cells, runs[*baseline].run.id.value());
            }
            printGrid(common, runs, cells, format_);
        } else if (rank_ && rankedRuns(runs).size() < 2) {
            throw InputError("A ranking takes two or more runs that observed a program.");
        } else if (rank_ && !common.json) {
            fmt::print("{}", tableText(rankingTable(runs), format_));
        } else if (rank_) {
            std::vector<Picked> ranked = rankedRuns(runs);
            std::erase_if(ranked, [](const Picked& each) { return each.run.measurements.empty(); });
            printComparison(common, ranked, format_);
        } else if (setup_ && !common.json) {
            fmt::print("{}", tableText(setupDifferences(runs), format_));
        } else {
            printComparison(common, runs, format_, baseline);
        }
    }

private:
    RunChoice runs_;
    TableFormat format_ = TableFormat::text;
    BaselineChoice baseline_;
    bool setup_ = false;
    bool rank_ = false;
    bool grid_ = false;
    std::optional<std::string> rows_;
    std::optional<std::string> columns_;
};

} // namespace

CommandEntry compareCommand() {
    return {"compare", "Print runs side by side, or as a grid by two tags",
            std::make_unique<Compare>()};
}

} // namespace takt::cli
