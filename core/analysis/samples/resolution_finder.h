#pragma once

#include "core/model/time.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace takt {

/// Finds the step that timestamps really show, which is often coarser than their file's.
class ResolutionFinder {
public:
    /// The time from one timestamp to the next.
    void add(Nanos interval) {
        if (interval == previous_ || interval < 0) {
            return;
        }
        previous_ = interval;
        ++changes_;
        shortest_ = std::min(shortest_, interval);
        if (divisor_ == 0 || (divisor_ != 1 && interval % divisor_ != 0)) {
            divisor_ = std::gcd(divisor_, interval);
        }
    }

    /// From here on, only the shortest interval can change the result.
    bool isFinest() const { return divisor_ == 1 && changes_ >= enoughChanges; }

    /// Empty if the timestamps hardly vary: a perfect grid shows only its period, not the clock's
    /// step.
    std::optional<Nanos> step() const {
        if (changes_ < enoughChanges || divisor_ == shortest_) {
            return std::nullopt;
        }
        return divisor_;
    }

private:
    // Each change halves, at least, the chance that the divisor is a multiple of the true step.
    static constexpr std::int64_t enoughChanges = 8;

    Nanos previous_ = missing;
    Nanos shortest_ = std::numeric_limits<Nanos>::max();
    Nanos divisor_ = 0;
    std::int64_t changes_ = 0;
};

} // namespace takt
