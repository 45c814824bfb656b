#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Show final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("RUN", run_, "An id or a name");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const Run found = workbench.find(run_, ProgressLine().progress());
        printRun(common, found,
                 {workbench.otherStreams(found),
                  workbench.spikes({found, found.measurements.size()}), workbench.network(found)});
    }

private:
    std::string run_;
};

} // namespace

CommandEntry showCommand() {
    return {"show", "Print a stored run's statistics", std::make_unique<Show>()};
}

} // namespace takt::cli
