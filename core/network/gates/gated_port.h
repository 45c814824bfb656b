#pragma once

#include "core/network/gates/gate_check.h"
#include "core/network/network.h"

namespace takt {

/// The streams of a capture that left by the gated port. The main one is first.
struct GatedPort {
    struct Member {
        GatedStream stream;
        std::size_t track = 0;
        /// If it is cyclic.
        const Summary* summary = nullptr;
    };

    /// Throws InputError if the options leave none. It adds to the check what is left out.
    GatedPort(const Run& run, const Tracks& tracks, const Network& network,
              const GateOptions& options, GateCheck& check);

    void setClock(const std::shared_ptr<const ClockMap>& clock, Nanos shift, Nanos uncertainty);
    /// By the capture's Sync. False if it has none.
    bool followPtp(const Tracks& tracks, std::optional<int> domain, const GateRule& rule,
                   GateCheck& check);

    std::vector<Member> members;
    std::optional<std::int64_t> linkRate;
    /// Of the timestamps.
    Nanos resolution = 1;
};

} // namespace takt
