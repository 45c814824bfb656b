#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Delete final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declareWholeRuns(arguments);
        arguments.flag("--undo", undo_, "Bring back the runs of the latest deletion");
        arguments.flag("--empty-bin", empty_,
                       "Erase every run in the trash for good, and shrink the file");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        if (undo_) {
            if (empty_ || !runs_.isEmpty()) {
                throw InputError("--undo stands alone: it brings back the latest deletion.");
            }
            printRunList(common, workbench.undoRemoval());
            return;
        }
        const std::vector<Run> runs =
            empty_ && runs_.isEmpty() ? std::vector<Run>() : runs_.listed(workbench);
        workbench.remove(idsOf(runs));
        printRunList(common, runs);
        const std::string inTrash =
            formatCount(static_cast<std::int64_t>(workbench.runsInTrash()), "run");
        if (empty_) {
            workbench.emptyTrash();
            fmt::print(stderr, "Erased {} for good.\n", inTrash);
        } else {
            fmt::print(stderr,
                       "Deleted. 'takt delete --undo' takes that back; the trash holds {}.\n",
                       inTrash);
        }
    }

private:
    RunChoice runs_;
    bool undo_ = false;
    bool empty_ = false;
};

} // namespace

CommandEntry deleteCommand() {
    return {"delete", "Move runs to the trash, or bring them back", std::make_unique<Delete>()};
}

} // namespace takt::cli
