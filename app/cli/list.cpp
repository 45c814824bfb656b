#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class List final : public Command {
public:
    void declare(Arguments&) override {}

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::vector<Run> runs = workbench.runs();
        if (runs.empty()) {
            fmt::print(stderr,
                       "There are no runs in {}. Try 'takt import FILE' or 'takt example'.\n",
                       workbench.path());
        }
        printRunList(common, runs);
    }
};

} // namespace

CommandEntry listCommand() {
    return {"list", "List the stored runs", std::make_unique<List>()};
}

} // namespace takt::cli
