#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/model/text.h"
#include "core/workbench/stability_views.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class StabilityCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        declareFormat(arguments, format_);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::vector<Picked> runs = runs_.resolve(workbench);
        if (runs.size() > 1) {
            throw InputError(
                "That is several measurements. Choose one, or plot them with --kind stability.");
        }
        ProgressLine line;
        const Series series = workbench.loadTimeErrors(runs[0], line.progress().part(0, 0.2));
        const Stability stability = stabilityOf(series, line.progress().part(0.2, 1));
        if (common.json) {
            printStabilityJson(series.measurement(), stability);
            return;
        }
        const Table table = stabilityTable(series.measurement(), stability);
        printNotesBeside(format_, table.notes);
        if (format_ == TableFormat::text) {
            fmt::print("{}\n", singleLine(runs[0].measurement().name));
        }
        fmt::print("{}", tableText(table, format_));
    }

private:
    RunChoice runs_;
    TableFormat format_ = TableFormat::text;
};

} // namespace

CommandEntry stabilityCommand() {
    return {"stability", "Print a clock's MTIE and TDEV", std::make_unique<StabilityCommand>()};
}

} // namespace takt::cli
