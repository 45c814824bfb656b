#include "core/model/measurement.h"

namespace takt {

Backing Measurement::backing() const {
    if (!recipe) {
        return Backing::summary;
    }
    if (summary.binned) {
        return Backing::histogram;
    }
    return recipe->timeColumn.empty() ? Backing::order : Backing::times;
}

Notices Measurement::allNotices() const {
    Notices all = summary.notices;
    all.insert(all.end(), notices.begin(), notices.end());
    return all;
}

} // namespace takt
