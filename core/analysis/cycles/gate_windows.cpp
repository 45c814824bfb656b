#include "core/analysis/cycles/gate_windows.h"

namespace takt {

GateWindows::GateWindows(Nanos cycle, std::span<const Window> entries) : cycle_(cycle) {
    for (auto [from, to] : entries) {
        from = std::max<Nanos>(from, windows_.empty() ? 0 : windows_.back().second);
        to = std::min(to, cycle);
        if (from < to && !windows_.empty() && windows_.back().second == from) {
            windows_.back().second = to;
        } else if (from < to) {
            windows_.emplace_back(from, to);
        }
    }
    if (windows_.empty()) {
        return;
    }
    neverCloses_ = windows_.front() == Window{0, cycle};
    if (!neverCloses_ && windows_.front().first == 0 && windows_.back().second == cycle) {
        windows_.back().second += windows_.front().second;
        windows_.erase(windows_.begin());
    }
    const auto count = std::ssize(windows_);
    for (std::ptrdiff_t place = -2; place <= count; ++place) {
        const std::ptrdiff_t own = phaseIn(count, place);
        const Nanos shift = (place - own) / count * cycle;
        const auto [from, to] = windows_[static_cast<std::size_t>(own)];
        around_.emplace_back(from + shift, to + shift);
    }
}

Nanos GateWindows::longest() const {
    Nanos most = 0;
    for (const auto& [from, to] : windows_) {
        most = std::max(most, to - from);
    }
    return most;
}

Nanos GateWindows::longestClosure() const {
    Nanos most = windows_.empty() ? cycle_ : 0;
    for (std::size_t at = 1; at < around_.size(); ++at) {
        most = std::max(most, around_[at].first - around_[at - 1].second);
    }
    return most;
}

Nanos GateWindows::openTime() const {
    Nanos sum = 0;
    for (const auto& [from, to] : windows_) {
        sum += to - from;
    }
    return sum;
}

} // namespace takt
