#include "app/cli/shared_options.h"
#include "app/cli/text_output.h"
#include "core/workbench/pick.h"

#include <cmath>

namespace takt::cli {
namespace {

class Adjust final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.positional("RUN", run_, "An id or a name");
        declareMeasurement(arguments, measurement_);
        arguments.option(
            "--period", "PERIOD",
            [this](const std::string& text) { given_.periodNs = parsePeriod(text); },
            "The cycle time, such as 1ms or 4800Hz");
        const auto duration = [&](const char* name, std::optional<Nanos>& value, const char* help) {
            arguments.option(
                name, "DURATION",
                [&value](const std::string& text) { value = std::llround(parseDuration(text)); },
                help);
        };
        duration("--deadline", given_.deadline, "For a round trip or another latency");
        duration("--warm-up", given_.warmUp, "Leave out so much of the run's start");
        duration("--until", given_.until, "Leave out what came later than this after its start");
        duration("--bin-width", given_.binWidth, "Of its histogram");
        arguments.flag("--reset", reset_, "First take back every earlier adjustment");
    }

    void run(const Common& common) override {
        if (!reset_ && given_ == Adjustment()) {
            throw InputError(
                "Give --period, --deadline, --warm-up, --until, --bin-width or --reset.");
        }
        const Workbench workbench = common.workbench();
        const Picked picked = pick(workbench.find(run_, ProgressLine().progress()), measurement_);
        const Adjustment old = reset_ ? Adjustment() : picked.measurement().adjustment();
        const auto either = [](const auto& given, const auto& kept) {
            return given ? given : kept;
        };
        const Run run = workbench.adjust(
            picked,
            {either(given_.periodNs, old.periodNs), either(given_.deadline, old.deadline),
             either(given_.warmUp, old.warmUp), either(given_.until, old.until),
             either(given_.binWidth, old.binWidth)},
            ProgressLine().progress());
        printWarningsOf({&run, 1});
        printRunList(common, {&run, 1});
    }

private:
    std::string run_;
    std::optional<std::string> measurement_;
    Adjustment given_;
    bool reset_ = false;
};

} // namespace

CommandEntry adjustCommand() {
    return {"adjust", "Change a run's period, deadline, bins or span", std::make_unique<Adjust>()};
}

} // namespace takt::cli
