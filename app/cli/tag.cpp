#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

#include <fmt/core.h>

namespace takt::cli {
namespace {

class Tag final : public Command {
public:
    void declare(Arguments& arguments) override {
        runs_.declareWholeRuns(arguments, "Ids or names, and then the tags to set: KEY=VALUE");
        arguments.option(
            "--tag", "KEY=VALUE", [this](const std::string& text) { addTag(change_.tags, text); },
            "The same as KEY=VALUE by itself", Arguments::Times::any);
        arguments.option(
            "--remove", "KEY",
            [this](const std::string& key) { change_.removedTags.push_back(key); },
            "May be given more than once", Arguments::Times::any);
        arguments.option(
            "--notes", "TEXT", [this](const std::string& text) { change_.notes = text; },
            "Replaces the notes");
    }

    void run(const Common& common) override {
        for (const std::string& word : runs_.takeTags()) {
            addTag(change_.tags, word);
        }
        if (change_.tags.empty() && change_.removedTags.empty() && !change_.notes) {
            throw InputError("Give a tag as KEY=VALUE, or --remove KEY, or --notes TEXT.");
        }
        const Workbench workbench = common.workbench();
        const std::vector<Run> runs = runs_.listed(workbench);
        for (const std::string& key : change_.removedTags) {
            if (std::ranges::none_of(runs,
                                     [&](const Run& run) { return run.tags.contains(key); })) {
                printWarnings({fmt::format("There was no tag '{}' to remove.", key)});
            }
        }
        printRunList(common, workbench.relabel(idsOf(runs), change_));
    }

private:
    RunChoice runs_;
    Relabelling change_;
};

} // namespace

CommandEntry tagCommand() {
    return {"tag", "Set or remove runs' tags and notes", std::make_unique<Tag>()};
}

} // namespace takt::cli
