// Study D: what a switch adds to a round trip, beyond the time that its second link must take.
#pragma once

#include "core/model/run.h"
#include "core/tables/table.h"

namespace takt {

/// What the runs' set-up may not say.
struct LinkOptions {
    std::optional<std::int64_t> bitsPerSecond;
    bool vlan = false;
};

struct SwitchCost {
    /// In ns, for the round trip, which passes the switch twice.
    struct Statistic {
        std::optional<double> without;
        std::optional<double> with;
        std::optional<double> cost;
    };

    std::int64_t payloadBytes = 0;
    /// With its headers, padding, FCS and preamble.
    std::int64_t wireBytes = 0;
    std::int64_t bitsPerSecond = 0;
    /// Both ways together.
    double wireNs = 0;
    Statistic min;
    Statistic median;
    Statistic mean;
    /// How it was computed, and what to beware of.
    std::vector<std::string> notes;
};

/// Throws InputError unless both are round trips of the same frames, and the rate is known.
SwitchCost switchCost(const Picked& without, const Picked& with, const LinkOptions& link);

Table switchCostTable(const SwitchCost& cost);

} // namespace takt
