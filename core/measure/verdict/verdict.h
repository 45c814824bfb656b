// Whether a run kept its limits, and whether it can tell. docs/verdicts.md has the rules.
#pragma once

#include "core/model/run.h"

namespace takt {

struct Verdict {
    /// The later of two wins.
    enum class Result { pass, inconclusive, fail };

    /// One limit, on one measurement.
    struct Check {
        std::string limit;
        std::string measurement;
        Result result = Result::pass;
        /// In ns, or counts. Empty if it is not known.
        std::optional<double> value;
        std::optional<double> bound;
        /// "max is 612 µs, above the limit of 500 µs."
        std::string words;
        /// Of its limit's checks, it is the furthest past the bound, or else the nearest to it.
        bool worst = false;
    };

    /// A measurement that no limit was held against.
    struct Omission {
        std::string name;
        Role role = Role::cyclic;
    };

    Result result = Result::pass;
    std::vector<Check> checks;
    /// Why limits that were kept prove nothing.
    Notices doubts;
    std::vector<std::string> warnings;
    /// The names of the measurements that the checks are of.
    std::vector<std::string> judged;
    std::vector<Omission> leftOut;
    Unmeasured unmeasured;

    /// What decided it, the worst first. Of a pass, each limit's worst check.
    std::vector<std::string> reasons() const;
};

std::string_view resultKey(Verdict::Result result);

/// By the run's own limits. Empty if it has none, or is still running.
std::optional<Verdict> verdictOf(const Run& run);

} // namespace takt
