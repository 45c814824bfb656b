#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Figures final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option(
            "--delete", "NAME", [this](const std::string& name) { unwanted_ = name; },
            "Forget that figure first. Its runs stay");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        if (unwanted_) {
            workbench.deleteFigure(*unwanted_);
        }
        const std::vector<SavedFigure> figures = workbench.figures();
        if (common.json) {
            printFiguresJson(figures);
            return;
        }
        Table table{.header = {"Name", "Runs", "Options"}};
        for (const SavedFigure& figure : figures) {
            std::vector<TableCell>& row =
                table.rows.emplace_back(std::vector<TableCell>{{figure.name}, {}, {}});
            for (const auto& each : figure.runs) {
                row[1].text += fmt::format("{} ", number(each.first));
            }
            for (const auto& [key, value] : figure.options) {
                row[2].text += fmt::format("{}={} ", key, value);
            }
        }
        if (figures.empty()) {
            fmt::print(stderr, "No figure is saved. 'takt plot --save NAME' saves one.\n");
        } else {
            fmt::print("{}", tableText(table, TableFormat::text));
        }
    }

private:
    std::optional<std::string> unwanted_;
};

} // namespace

CommandEntry figuresCommand() {
    return {"figures", "List the saved figures", std::make_unique<Figures>()};
}

} // namespace takt::cli
