#pragma once

#include "core/store/errors.h"

namespace takt {

/// `edit` reads, changes and saves. If another program saved first, it starts again from that.
template <typename Edit>
auto untilStored(Edit edit) {
    constexpr int mostAttempts = 50;
    for (int attempt = 1;; ++attempt) {
        try {
            return edit();
        } catch (const RunChanged&) {
            if (attempt == mostAttempts) {
                throw;
            }
        }
    }
}

} // namespace takt
