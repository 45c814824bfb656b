#pragma once

#include "capture/frame_source.h"
#include "core/import/spikes/trace_pages.h"
#include "core/model/setup.h"
#include "core/model/spike.h"

namespace takt {

/// Makes spikes of a probe's records. They lack their device, and their place in the run.
class SpikeRecords {
public:
    /// What the probe was told of a flow.
    struct Watched {
        std::string name;
        Nanos period = 0;
        bool outbound = true;
    };

    /// `layout` is null without tracing. `interface` is the one that is observed, if one is.
    explicit SpikeRecords(std::shared_ptr<const TraceLayout> layout, std::string interface = {})
        : layout_(std::move(layout)), interface_(std::move(interface)) {}

    /// Gives a spike at its last record. Throws BrokenFile if one is damaged.
    std::optional<Spike> take(std::uint32_t type, Bytes body);

    std::map<std::uint64_t, Watched> watched;

private:
    struct WholeFrame {
        Nanos time = 0;
        std::uint64_t flow = 0;
        std::uint32_t length = 0;
        bool outbound = false;
        std::vector<std::uint8_t> bytes;
    };

    Spike spikeOf(const KeyValues& said);
    void observe(Spike& spike, const KeyValues& said, const std::optional<KernelTrace>& trace);
    void followProtocol(Spike& spike, Nanos previous) const;

    std::shared_ptr<const TraceLayout> layout_;
    std::string interface_;
    std::vector<TracePage> pages_;
    std::vector<WholeFrame> frames_;
};

/// The spike's kept frames as a pcap file. It has their payloads.
std::string pcapOf(const Spike& spike);

} // namespace takt
