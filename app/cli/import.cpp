#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Import final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("FILE", files_, "Captures or probe recordings");
        declareImportOptions(arguments, options_);
        arguments.option(
            "--name", "NAME", [this](const std::string& text) { takeName(text); },
            "Default: the file's name, which follows NAME if there are several");
        arguments.option(
            "--tag", "KEY=VALUE", [this](const std::string& text) { takeTag(text); },
            "May be given more than once", Arguments::Times::any);
        arguments.option(
            "--origin", "WORD",
            [this](const std::string& text) { labels_.origin = parseOrigin(text); },
            "measured (default), or emulated, generated or published, which every table and "
            "figure will then say");
    }

    void run(const Common& common) override {
        const std::vector<Run> runs =
            common.workbench().import(files_, options_, labels_, ProgressLine().progress());
        for (const Run& run : runs) {
            std::vector<std::string> warnings = allWarnings(run);
            if (run.measurements.empty()) {
                warnings.emplace_back("No periodic stream was found.");
            }
            for (std::string& warning : warnings) {
                warning.insert(0, run.name + ": ");
            }
            printWarnings(warnings);
        }
        printRunList(common, runs);
    }

private:
    void takeName(const std::string& name) {
        if (name.find_first_not_of(' ') == std::string::npos) {
            throw InputError("A run's name cannot be empty.");
        }
        labels_.name = name;
    }

    void takeTag(const std::string& tag) {
        const std::size_t equals = tag.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw InputError("'" + tag + "' is not of the form KEY=VALUE, such as kernel=6.1-rt.");
        }
        if (!labels_.tags.emplace(tag.substr(0, equals), tag.substr(equals + 1)).second) {
            throw InputError("The key '" + tag.substr(0, equals) + "' is given twice.");
        }
    }

    std::vector<std::string> files_;
    ImportOptions options_;
    Labels labels_;
};

} // namespace

CommandEntry importCommand() {
    return {"import", "Measure files, and store each as a run", std::make_unique<Import>()};
}

} // namespace takt::cli
