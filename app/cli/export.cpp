#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/tables/comparison.h"
#include "core/workbench/output/sample_export.h"
#include "core/workbench/pick.h"

namespace takt::cli {
namespace {

class Export final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("RUN", run_, "An id or a name");
        declareMeasurement(arguments, measurement_);
        arguments.option(
            "-o,--output", "FILE", [this](const std::string& path) { output_ = path; },
            "Ending in .csv", Arguments::Times::required);
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const Picked picked = pick(workbench.find(run_), measurement_);
        exportSamples(workbench, picked, output_, ProgressLine().progress());
        printWarnings(warningsAbout({&picked, 1}));
        if (common.json) {
            printComparisonJson({&picked, 1}, output_);
        }
    }

private:
    std::string run_;
    std::optional<std::string> measurement_;
    std::string output_;
};

} // namespace

CommandEntry exportCommand() {
    return {"export", "Write every sample of a run as CSV", std::make_unique<Export>()};
}

} // namespace takt::cli
