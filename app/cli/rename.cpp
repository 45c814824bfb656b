#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Rename final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("RUN", run_, "An id or a name");
        arguments.positional("NAME", name_, "Its new name");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const RunId id = workbench.lookUp(run_).id.value();
        printRunList(common, workbench.relabel({&id, 1}, {.name = name_}));
    }

private:
    std::string run_;
    std::string name_;
};

} // namespace

CommandEntry renameCommand() {
    return {"rename", "Give a run another name", std::make_unique<Rename>()};
}

} // namespace takt::cli
