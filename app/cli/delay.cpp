#include "core/import/delay.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"

namespace takt::cli {
namespace {

class Delay final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional(
            "EARLIER", earlier_,
            "The capture at the first point, or one with both ports, or with requests and replies");
        arguments.optionalPositional(
            "LATER", later_,
            "The capture at the second point; or each is a log of the same frames' times");
        declareImportOptions(arguments, options_,
                             {"filter", "deadline", "trailer", "counter", "unit", "time-unit",
                              "tick", "time-column", "decimal"});
        arguments.flag("--same-clock", options_.sameClock,
                       "Both captures were timestamped by one clock, as by two ports of one card");
        arguments.flag("--store", store_, "Keep it as a run, as do --name, --tag and --origin");
        declareLabels(arguments, labels_);
    }

    void run(const Common& common) override {
        if (later_.size() > 1) {
            throw InputError(
                "A delay is between two captures at most. Join a ring with mergecap first.");
        }
        const std::optional<std::string> later =
            later_.empty() ? std::nullopt : std::optional(later_[0]);
        if (store_ || labels_.name || !labels_.tags.empty() || labels_.origin != Origin::measured) {
            const Run run = common.workbench().importDelay(earlier_, later, options_, labels_,
                                                           ProgressLine().progress());
            printRun(common, run);
        } else {
            const Delays delays =
                measureDelay(earlier_, later, options_, ProgressLine().progress());
            printRun(common, delays.data.run, {delays.unpaired});
        }
    }

private:
    std::string earlier_;
    std::vector<std::string> later_;
    ImportOptions options_;
    Labels labels_;
    bool store_ = false;
};

} // namespace

CommandEntry delayCommand() {
    return {"delay", "One-way delay between two captures or ports, and request to reply times",
            std::make_unique<Delay>()};
}

} // namespace takt::cli
