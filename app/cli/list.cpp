#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/tables/run_tags.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class List final : public Command {
public:
    void declare(Arguments& arguments) override { declareWhere(arguments, where_); }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const std::vector<Run> runs = runsWhere(workbench.runs(), where_);
        if (runs.empty() && !where_.empty()) {
            fmt::print(stderr, "No run in {} has those tags.\n", workbench.path());
        } else if (runs.empty()) {
            fmt::print(stderr,
                       "There are no runs in {}. Try 'takt import FILE' or 'takt example'.\n",
                       workbench.path());
        }
        printRunList(common, runs);
    }

private:
    KeyValues where_;
};

} // namespace

CommandEntry listCommand() {
    return {"list", "List the stored runs", std::make_unique<List>()};
}

} // namespace takt::cli
