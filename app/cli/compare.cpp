#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Compare final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        declareFormat(arguments, format_);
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
        if (grid_ || rows_ || columns_) {
            const std::vector<Picked> runs = runs_.resolveForGrid(common.workbench());
            printGrid(common, runs, makeGrid(runs, chooseAxes(runs, rows_, columns_)), format_);
        } else {
            printComparison(common, runs_.resolve(common.workbench()), format_);
        }
    }

private:
    RunChoice runs_;
    TableFormat format_ = TableFormat::text;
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
