#include "app/cli/lab_session.h"
#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/model/units.h"
#include "core/workbench/pick.h"

namespace takt::cli {
namespace {

class Watch final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("INTERFACE", options_.interface, "An interface of this machine");
        declareImportOptions(arguments, options_.measuring,
                             {"filter", "period", "deadline", "trailer", "counter"});
        declareLabels(arguments, labels_);
        arguments.option(
            "--duration", "DURATION",
            [this](const std::string& text) {
                options_.duration = static_cast<Nanos>(parseDuration(text));
            },
            "Such as 10s; else until Ctrl-C");
        arguments.option(
            "--count", "N",
            [this](const std::string& text) {
                if (options_.frames = wholeNumber(text); options_.frames < 1) {
                    throw InputError("'" + text + "' is not a whole number above 0.");
                }
            },
            "End after so many frames that match the filter");
        arguments.option(
            "--stamps", "WORD",
            [this](const std::string& word) {
                options_.hardwareTimestamps =
                    oneOf<bool>(word, {{"software", false}, {"hardware", true}});
            },
            "software (default) or hardware");
    }

    void run(const Common& common) override {
        const Workbench workbench = common.workbench();
        const Run made = [&] {
            LabSession session;
            return workbench.watch(options_, labels_, session.listener(), session.progress());
        }();
        printRun(
            common, made,
            {.otherStreams = workbench.otherStreams(made), .network = workbench.network(made)});
    }

private:
    lab::WatchOptions options_;
    Labels labels_;
};

} // namespace

CommandEntry watchCommand() {
    return {"watch", "Measure what passes an interface, and store it as a run",
            std::make_unique<Watch>()};
}

} // namespace takt::cli
