#include "core/measure/streams/frame_account.h"

#include <algorithm>

namespace takt {

Statistics FrameAccount::statisticsOf(Stage stage) const {
    const auto found = std::ranges::find(stages, stage, &Part::stage);
    return found != stages.end() ? found->statistics : Statistics();
}

std::vector<FrameAccount> frameAccounts(const Run& run) {
    std::vector<FrameAccount> accounts;
    for (const Measurement& each : run.measurements) {
        if (!each.recipe || !each.recipe->stream) {
            continue;
        }
        const auto own = std::ranges::find(accounts, *each.recipe->stream, &FrameAccount::stream);
        if (own == accounts.end()) {
            if (each.summary.fates) {
                accounts.push_back({each.name, *each.recipe->stream,
                                    each.summary.timestampSource.value_or(""),
                                    *each.summary.fates});
            }
        } else if (each.metric == Metric::launchError) {
            const bool atNic = each.recipe->timeColumn == "hardware";
            own->nicLaunchError = atNic ? each.summary.statistics : own->nicLaunchError;
            if (!own->launchError) {
                own->launchError = each.summary.statistics;
                own->launchErrorAtNic = atNic;
            }
        } else if (each.stage()) {
            const bool timedAtNic =
                std::ranges::count(own->stages, Stage::driver, &FrameAccount::Part::stage) > 0;
            own->stages.push_back(
                {*each.stage(), stageTitle(*each.stage(), timedAtNic), each.summary.statistics});
        }
    }
    return accounts;
}

} // namespace takt
