#include "app/cli/json/output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/workbench/workbench.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Restore final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("HOST|PLAN", target_,
                             "A host for ssh, 'local', or a plan for all its devices");
    }

    void run(const Common& common) override {
        const lab::Restored restored =
            Workbench::restore(namesPlan(target_) ? lab::readPlan(target_).devices
                                                  : std::vector{lab::deviceForHost(target_)});
        if (common.json) {
            printRestoredJson(restored.steps);
        } else {
            for (const std::string& words : restored.words) {
                fmt::print("{}\n", words);
            }
        }
        throwIfAny(restored.problems);
    }

private:
    std::string target_;
};

} // namespace

CommandEntry restoreCommand() {
    return {"restore", "Undo what an interrupted run left on a device",
            std::make_unique<Restore>()};
}

} // namespace takt::cli
