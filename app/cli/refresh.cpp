#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Refresh final : public Command {
public:
    void declare(Arguments& arguments) override { runs_.declareWholeRuns(arguments); }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        std::vector<Run> runs = runs_.isEmpty() ? workbench.runs() : runs_.listed(workbench);
        std::erase_if(runs, std::not_fn(&Run::awaitsAnalysis));
        runs = workbench.analysed(std::move(runs), ProgressLine().progress());
        if (runs.empty()) {
            fmt::print(stderr, "No run awaits its analysis.\n");
        }
        printWarningsOf(runs);
        printRunList(common, runs);
    }

private:
    RunChoice runs_;
};

} // namespace

CommandEntry refreshCommand() {
    return {"refresh", "Analyse the runs that were cut off, or that an older Taktlab measured",
            std::make_unique<Refresh>()};
}

} // namespace takt::cli
