#include "core/analysis/frame_account.h"

#include <algorithm>

namespace takt {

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
                                    each.summary.stampSource.value_or(""), *each.summary.fates});
            }
        } else if (each.metric == Metric::launchError) {
            const bool atNic = each.recipe->timeColumn == "hardware";
            own->nicLaunchError = atNic ? each.summary.statistics : own->nicLaunchError;
            if (!own->launchError) {
                own->launchError = each.summary.statistics;
                own->launchErrorAtNic = atNic;
            }
        } else if (each.recipe->stage) {
            const std::string prefix = own->name + ": ";
            own->stages.push_back(
                {*each.recipe->stage,
                 each.name.substr(each.name.starts_with(prefix) ? prefix.size() : 0),
                 each.summary.statistics});
        }
    }
    return accounts;
}

} // namespace takt
