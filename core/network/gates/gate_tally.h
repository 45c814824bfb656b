#pragma once

#include "core/network/gates/gate_check.h"

namespace takt {

/// Adds judged frames up into a check, which has its classes.
class GateTally {
public:
    /// The check's counts and findings start afresh.
    explicit GateTally(GateCheck& check);

    /// Its class's frames are then held against it too.
    void addShaper(const GateSchedule::Shaper& shaper, Nanos resolution);
    /// With `place`, they are of the class there, whatever they say.
    void add(std::span<const GatedFrame> frames, std::size_t track,
             std::optional<std::size_t> place = {});
    void finish(const Progress& progress);

private:
    struct Shaped {
        GateSchedule::Shaper shaper;
        Nanos resolution = 0;
        SpillList<GateFinding> frames;
    };

    void keep(GateFinding finding);
    void checkCredit(GateClass& own, Shaped& shaped, const Progress& progress);

    GateCheck& check_;
    /// By class.
    std::vector<std::optional<Shaped>> shaped_;
};

} // namespace takt
