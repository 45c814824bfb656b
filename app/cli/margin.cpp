#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "core/tables/table_text.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Margin final : public Command {
public:
    void declare(Arguments& arguments) override { runs_.declareWholeRuns(arguments); }

    void run(const Common& common) override {
        const MarginAdvice advice = adviseMargin(runs_.runs(common.workbench()));
        if (advice.trials.empty()) {
            throw InputError("None of these runs sent through etf under a plan. The plan "
                             "margin-finder.toml makes such runs.");
        }
        if (common.json) {
            printMarginJson(advice);
        } else {
            fmt::print("{}", tableText(marginTable(advice), TableFormat::text));
        }
    }

private:
    RunChoice runs_;
};

} // namespace

CommandEntry marginCommand() {
    return {"margin", "Recommend a margin and a delta from the runs of a sweep",
            std::make_unique<Margin>()};
}

} // namespace takt::cli
