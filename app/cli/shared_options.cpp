#include "app/cli/shared_options.h"

#include "app/cli/text_output.h"
#include "core/model/units.h"
#include "core/tables/comparison.h"
#include "core/workbench/pick.h"

namespace takt::cli {

void declareImportOptions(Arguments& arguments, ImportOptions& options) {
    arguments.option(
        "--filter", "BPF", [&](const std::string& text) { options.filter = text; },
        "Only the frames that match, as for tcpdump: 'udp dst port 7788'");
    arguments.option(
        "--period", "PERIOD",
        [&](const std::string& text) { options.periodNs = parsePeriod(text); },
        "The nominal period, such as 1ms or 4800Hz; else it is inferred");
    arguments.option(
        "--deadline", "DURATION",
        [&](const std::string& text) { options.deadlineNs = parseDuration(text); },
        "For round trips, such as 1ms; period deviation has no deadline");
}

void RunChoice::declare(Arguments& arguments) {
    arguments.positional("RUN", runs_, "Ids or names");
    arguments.option(
        "--measurement", "NAME|INDEX", [&](const std::string& text) { measurement_ = text; },
        "Another than each run's main one, as 'takt show' lists them");
}

std::vector<Picked> RunChoice::resolve(const Workbench& workbench) const {
    std::vector<Picked> picked;
    picked.reserve(runs_.size());
    for (const std::string& run : runs_) {
        picked.push_back(pick(workbench.find(run), measurement_));
    }
    printWarnings(warningsAbout(picked));
    return picked;
}

} // namespace takt::cli
