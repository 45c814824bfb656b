#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/workbench/keeping/workspace_import.h"
#include "core/workbench/output/extract.h"
#include "core/workbench/output/output_file.h"
#include "core/workbench/output/sample_export.h"
#include "core/workbench/output/stream_export.h"

#include <fmt/core.h>

#include <set>

namespace takt::cli {
namespace {

class Export final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declare(arguments);
        arguments.flag("--all", all_,
                       "Every run of the workspace: a sound copy, even while it is in use. For a "
                       "full backup, add --payloads");
        arguments.flag(
            "--every-stream", everyStream_,
            "The samples of all measurements, each with its stream, counter and packet number");
        arguments.flag("--payloads", payloads_,
                       "With whole runs: the payloads of the frames around their spikes too");
        arguments.option(
            "-o,--output", "FILE", [this](const std::string& path) { output_ = path; },
            "Ending in .csv for samples, or in .taktlab for whole runs",
            Arguments::Times::required);
    }

    void run(const Common& common) override {
        const std::string ending = endingOf(output_);
        if (ending != ".csv" && ending != workspaceEnding) {
            throw InputError("End '" + output_ +
                             "' in .csv for samples, or in .taktlab for whole runs.");
        }
        if (all_ && (!runs_.isEmpty() || ending != workspaceEnding)) {
            throw InputError("--all takes no RUN, and writes a file that ends in .taktlab.");
        }
        if (ending == workspaceEnding ? everyStream_ || runs_.namesMeasurement()
                                      : everyStream_ && runs_.namesMeasurement()) {
            throw InputError("--every-stream and --measurement choose samples for a .csv. Give at "
                             "most one, and none for whole runs.");
        }
        if (payloads_ && ending != workspaceEnding) {
            throw InputError("--payloads is for whole runs, in a file that ends in .taktlab.");
        }
        ending == workspaceEnding ? writeRuns(common) : writeSamples(common);
    }

private:
    void writeRuns(const Common& common) const {
        const Workbench workbench = common.workbench();
        std::vector<Run> runs = all_ ? workbench.runs() : runs_.listed(workbench);
        std::set<RunId> ids;
        std::erase_if(runs, [&](const Run& run) { return !ids.insert(run.id.value()).second; });
        for (const Run& run : runs) {
            for (const Notice& each : run.notices) {
                printWarnings({run.name + ": " + each.text});
            }
            if (!payloads_ && hasPayloads(run)) {
                printWarnings({run.name + ": The payloads of the frames around its spikes are left "
                                          "out. --payloads takes them along."});
            }
            if (run.state == RunState::running) {
                printWarnings({"'" + run.name +
                               "' is still being made. The file has it as far as it is saved."});
            }
        }
        workbench.exportRuns(std::vector(ids.begin(), ids.end()), output_,
                             ProgressLine().progress(), payloads_);
        printRunList(common, runs);
        fmt::print(stderr, "Wrote {} to {}.\n", formatCount(std::ssize(runs), "run"),
                   singleLine(output_));
    }

    void writeSamples(const Common& common) const {
        const Workbench workbench = common.workbench();
        const std::vector<Picked> runs = runs_.resolve(workbench);
        if (runs.size() == 1 && !everyStream_) {
            exportSamples(workbench, runs[0], output_, ProgressLine().progress());
        } else {
            exportStreams(workbench, runs, everyStream_ ? Streams::every : Streams::picked, output_,
                          ProgressLine().progress());
        }

        if (common.json) {
            printComparisonJson(runs, output_);
        }
    }

    RunChoice runs_;
    bool all_ = false;
    bool payloads_ = false;
    bool everyStream_ = false;
    std::string output_;
};

} // namespace

CommandEntry exportCommand() {
    return {"export", "Write every sample as CSV, or whole runs as a workspace to send or keep",
            std::make_unique<Export>()};
}

} // namespace takt::cli
