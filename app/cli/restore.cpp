#include "app/cli/json_output.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/lab/run/bench.h"
#include "core/model/text.h"
#include "core/workbench/locations.h"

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
        std::map<std::string, int> undone;
        std::vector<std::string> problems;
        for (const lab::DevicePlan& device : namesPlan(target_)
                                                 ? lab::readPlan(target_).devices
                                                 : std::vector{lab::deviceForHost(target_)}) {
            try {
                undone[device.name] = lab::restore(device, programDir());
            } catch (const SystemError& error) {
                problems.emplace_back(error.what());
            }
        }
        if (common.json) {
            printRestoredJson(undone);
        } else {
            for (const auto& [name, steps] : undone) {
                fmt::print("{}: {}.\n", singleLine(name),
                           steps > 0 ? "undid " + formatCount(steps, "change")
                                     : "nothing was left to undo");
            }
        }
        throwIfAny(problems);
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
