#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Import final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional(
            "FILE", files_, "Captures, probe recordings, other tools' results, CSVs or workspaces");
        declareImportOptions(arguments, options_);
        arguments.option(
            "--join", "WORD",
            [this](const std::string& word) {
                options_.joining = oneOf<Joining>(
                    word,
                    {{"rings", Joining::rings}, {"all", Joining::all}, {"none", Joining::none}});
            },
            "Which captures make one run: rings (default), as dumpcap and tcpdump number them; "
            "all; or none");
        declareLabels(arguments, labels_);
    }

    void run(const Common& common) override {
        const std::vector<Run> runs =
            common.workbench().import(files_, options_, labels_, ProgressLine().progress());
        printWarningsOf(runs);
        printRunList(common, runs);
    }

private:
    std::vector<std::string> files_;
    ImportOptions options_;
    Labels labels_;
};

} // namespace

CommandEntry importCommand() {
    return {"import", "Measure files, and store each as a run", std::make_unique<Import>()};
}

} // namespace takt::cli
