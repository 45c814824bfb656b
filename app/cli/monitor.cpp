#include "core/workbench/workbench.h"

#include "app/cli/history_files.h"
#include "app/cli/json/output.h"
#include "app/cli/lab_session.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Monitor final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("PLAN", path_, "A plan with a [schedule]");
        files_.declare(arguments);
    }

    void run(const Common& common) override {
        const lab::Plan plan = lab::readPlan(path_);
        const Workbench workbench = common.workbench();
        std::optional<Run> latest;
        {
            LabSession session;
            const auto tell = [&](const lab::Outcome& outcome) {
                // Why the others are not complete is among the problems.
                for (const Run& run : outcome.runs) {
                    if (run.state == RunState::complete) {
                        printWarningsOf({&run, 1});
                    }
                }
                printWarnings(outcome.problems);
                if (!common.json) {
                    printRunList(common, outcome.runs);
                    std::fflush(stdout);
                }
                latest = outcome.runs.empty() ? latest : outcome.runs.back();
                publish(workbench);
            };
            workbench.monitor(plan, {}, session.listener(), tell, session.progress());
        }
        if (common.json) {
            printRunListJson(latest ? std::span(&*latest, 1) : std::span<Run>());
        }
    }

private:
    /// A page that cannot be written is no reason to stop measuring.
    void publish(const Workbench& workbench) const {
        try {
            if (files_.wanted()) {
                files_.write(workbench.histories(everySpan(), timeNow()));
            }
        } catch (const std::runtime_error& error) {
            printWarnings({error.what()});
        }
    }

    std::string path_;
    HistoryFiles files_;
};

} // namespace

CommandEntry monitorCommand() {
    return {"monitor", "Run a plan on its schedule, until it is stopped",
            std::make_unique<Monitor>()};
}

} // namespace takt::cli
