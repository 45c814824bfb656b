#pragma once

#include "capture/copy_filter.h"
#include "capture/flow.h"
#include "capture/protocols/user_counter.h"
#include "core/model/progress.h"

#include <deque>
#include <unordered_map>

namespace takt {

/// Sorts Ethernet frames into streams.
class StreamCollector {
public:
    static constexpr std::size_t maxFlows = 65536;

    explicit StreamCollector(std::optional<UserCounter> counter) : counter_(counter) {}

    void add(const Frame& ethernetFrame);
    void add(std::span<const Frame> ethernetFrames);

    /// One track for each stream, in order of first appearance, each with a name of its own.
    /// Adds to `warnings` what was left out or put right. Call once, after the last frame.
    Tracks finish(const std::vector<Port>& ports, std::vector<std::string>& warnings,
                  const Progress& progress);

private:
    struct HashKey {
        std::size_t operator()(const FlowKey& key) const;
    };
    struct SameKey {
        bool operator()(const FlowKey& a, const FlowKey& b) const;
    };

    Flow* flowFor(const FlowKey& key, const Packet& packet, const Reading& reading);

    std::optional<UserCounter> counter_;
    CopyFilter copies_;
    std::deque<Flow> flows_;
    std::unordered_map<FlowKey, Flow*, HashKey, SameKey> index_;
    Flow* lastFlow_ = nullptr;
    std::int64_t framesLeftOut_ = 0;
};

} // namespace takt
