#pragma once

#include "core/lab/device/link_state.h"
#include "core/lab/run/bench.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

/// A cell's links, which its tuning may take down for a while: at both ends of the cable.
class Links {
public:
    /// Before any change.
    Links(Bench& bench, const Cell& cell);

    /// Makes the undoing wait for the link, at this place among its steps.
    void awaitWhenUndone(Tuner& tuner) const;
    /// Until each link is steady and each device has its addresses again. Throws SystemError.
    void await(const Listener& listener, const Progress& progress);
    /// Until each address that the cell sends to has answered ARP. Throws SystemError.
    void greetNeighbours(const Listener& listener, const Progress& progress) const;
    /// Tells of a link that went down, or an address that went, since `await`.
    void readAfter(Run& run) const;

private:
    /// Those of the earlier addresses that the cell needs, and that the device lacks.
    Words lacking(Device& device, const LinkState& now) const;
    void greet(Device& device, const std::string& address, const Words& options,
               const Listener& listener, const Progress& progress) const;

    Bench& bench_;
    const Cell& cell_;
    bool mayReset_ = false;
    std::map<std::string, LinkState> found_;
    std::map<std::string, LinkState> ready_;
};

} // namespace takt::lab
