#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Example final : public Command {
public:
    void declare(Arguments&) override {}

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        std::vector<Picked> runs;
        std::string ids;
        for (Run& run : workbench.example()) {
            if (run.origin == Origin::emulated) {
                ids += fmt::format(" {}", number(run.id.value()));
            }
            runs.push_back({std::move(run)});
        }
        printComparison(common, runs, TableFormat::text);
        std::fflush(stdout);
        fmt::print(stderr, "\nThese runs are in {}. For a figure: takt plot{} -o figure.pdf{}\n",
                   workbench.path(), ids, common.workspace ? ", with the same --workspace" : "");
    }
};

} // namespace

CommandEntry exampleCommand() {
    return {"example", "Store and compare the ETF against normal example",
            std::make_unique<Example>()};
}

} // namespace takt::cli
