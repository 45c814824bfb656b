#include "core/workbench/keeping/editing.h"

#include <fmt/core.h>

#include <algorithm>

namespace takt {

void refuseToEdit(const Run& run) {
    if (run.readInPart) {
        throw InputError(fmt::format("Run {0} cannot be changed: only a part of it could be read, "
                                     "and the rest would be lost. 'takt show {0}' says what is "
                                     "damaged.",
                                     number(run.id.value())));
    }
    if (run.state == RunState::running) {
        throw InputError(fmt::format("Run {} is still being made. Wait until it has ended.",
                                     number(run.id.value())));
    }
}

Adjustment merged(const Adjustment& seen, const Adjustment& wanted, Adjustment stored) {
    const auto take = [&](auto... fields) {
        ((stored.*fields = wanted.*fields != seen.*fields ? wanted.*fields : stored.*fields), ...);
    };
    take(&Adjustment::periodNs, &Adjustment::deadline, &Adjustment::warmUp, &Adjustment::until,
         &Adjustment::binWidth);
    return stored;
}

std::size_t positionIn(const Run& run, const Picked& picked) {
    const std::vector<Measurement>& all = run.measurements;
    const auto isSame = [&wanted = picked.measurement()](const Measurement& each) {
        return each.name == wanted.name && each.metric == wanted.metric;
    };
    if (picked.index < all.size() && isSame(all[picked.index])) {
        return picked.index;
    }
    const auto found = std::ranges::find_if(all, isSame);
    if (found == all.end()) {
        throw InputError(fmt::format("Run {} has changed meanwhile, and no longer has '{}'. Choose "
                                     "its measurement again.",
                                     number(run.id.value()), picked.measurement().name));
    }
    return static_cast<std::size_t>(found - all.begin());
}

} // namespace takt
