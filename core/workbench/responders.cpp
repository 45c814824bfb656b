#include "core/workbench/responders.h"

#include "core/tables/round_trip_tables.h"

#include <algorithm>

namespace takt {

std::vector<ResponderPart> splitByResponder(const Picked& whole) {
    std::vector<ResponderPart> parts;
    if (!isOfAllResponders(whole)) {
        return parts;
    }
    for (const Measurement& each : whole.run.measurements) {
        if (each.summary.isOfOneResponder() && !isUnlisted(each)) {
            parts.push_back({*each.summary.replies->responder, whole.measurement()});
            parts.back().measurement.recipe->track = each.recipe->track;
        }
    }
    return parts;
}

std::vector<std::string> respondersOf(const Workbench& workbench, const Picked& whole,
                                      std::span<const Sample> samples, const Progress& progress) {
    const std::vector<ResponderPart> parts = splitByResponder(whole);
    std::vector<std::string> names(parts.empty() ? 0 : samples.size());
    for (std::size_t index = 0; index < parts.size() && std::ranges::count(names, "") > 0;
         ++index) {
        const Series own = workbench.loadDerived(whole, parts[index].measurement,
                                                 progress.step(index, parts.size()));
        // Two may have taken equally long over one request, and each has only one reply to it.
        std::vector<std::int64_t> claimed;
        for (std::size_t at = 0; at < samples.size(); ++at) {
            const Sample& wanted = samples[at];
            if (!names[at].empty() || std::ranges::count(claimed, wanted.frame) > 0) {
                continue;
            }
            const auto frame = static_cast<double>(wanted.frame);
            const std::vector<Sample> reply =
                worstSamples(slice(*own.samples, Along::frame, {frame, frame}), 1, Worst::highest);
            if (!reply.empty() && reply[0].ns == wanted.ns) {
                names[at] = parts[index].address;
                claimed.push_back(wanted.frame);
            }
        }
    }
    return names;
}

} // namespace takt
