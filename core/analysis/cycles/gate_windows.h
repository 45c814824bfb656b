#pragma once

#include "core/model/time.h"

#include <algorithm>
#include <span>
#include <vector>

namespace takt {

/// When one traffic class's gate is open. Times are within the cycle.
class GateWindows {
public:
    /// From and up to.
    using Window = std::pair<Nanos, Nanos>;

    /// A frame against the window that it fits best.
    struct Fit {
        /// To the window's nearer edge, and negative past it. `missing` if the gate never closes.
        Nanos margin = missing;
        /// They may lie in the cycle before or after.
        Window window;
        Window before;
    };

    /// The entries are in order. Those that meet are one window, also across the cycle's end.
    GateWindows(Nanos cycle, std::span<const Window> entries);

    /// The last may reach into the next cycle.
    const std::vector<Window>& windows() const { return windows_; }
    bool neverCloses() const { return neverCloses_; }
    Nanos longest() const;
    Nanos longestClosure() const;
    Nanos openTime() const;

    Fit fit(Nanos phase, Nanos duration) const {
        if (neverCloses_ || windows_.empty()) {
            return {neverCloses_ ? missing : -cycle_};
        }
        std::size_t at = 1;
        // Most gates have one window, and a search by halves would only be slower.
        while (around_[at + 1].first <= phase) {
            ++at;
        }
        const Nanos inThis = around_[at].second - phase - duration;
        const Nanos toNext = phase - around_[at + 1].first;
        at += toNext > inThis ? 1 : 0;
        const Window own = around_[at];
        return {std::min(phase - own.first, own.second - phase - duration), own, around_[at - 1]};
    }

private:
    Nanos cycle_;
    bool neverCloses_ = false;
    std::vector<Window> windows_;
    /// With two before the cycle's first, and one after its last.
    std::vector<Window> around_;
};

/// From 0 up to the cycle.
constexpr Nanos phaseIn(Nanos cycle, Nanos time) {
    const Nanos rest = time % cycle;
    return rest < 0 ? rest + cycle : rest;
}

} // namespace takt
