#pragma once

#include "capture/decode/capture_span.h"
#include "capture/protocols/follower.h"
#include "capture/protocols/user_counter.h"
#include "capture/streams/copy_filter.h"
#include "capture/streams/flow.h"
#include "capture/streams/header_pattern.h"
#include "core/model/notice.h"
#include "core/model/progress.h"

#include <deque>
#include <set>
#include <unordered_map>

namespace takt {

/// Without its protocol and identity.
FlowKey flowKeyOf(const Frame& frame, const Packet& packet);

/// Its addresses and its direction.
void describeEnds(const FlowKey& key, StreamInfo& info);
TrackInfo describeStream(const Stream& stream, const Port& port, const CaptureSpan& span,
                         std::string name);

/// Sorts Ethernet frames into streams.
class StreamCollector {
public:
    static constexpr std::size_t maxFlows = 65536;
    /// Beyond that, so that a flood of other flows does not hide a cycle that starts later.
    static constexpr std::size_t spareFlowsOfProtocols = 4096;

    explicit StreamCollector(std::optional<UserCounter> counter) : counter_(counter) {}

    /// Before the first frame: each flow's draft is then added to these. See drafts.h.
    void keepDrafts(Tracks& drafts) { drafts_ = &drafts; }
    /// Brings what the drafts say of the capture as a whole up to date.
    void updateDrafts(const CaptureSpan& span);

    void add(const Frame& ethernetFrame);
    void add(std::span<const Frame> ethernetFrames);

    /// `finish` does this too.
    void explainLeftOut(Notices& notices) const;
    /// One track for each stream, in order of first appearance, each with a name of its own.
    /// Adds to `notices` what was left out or put right. Call once, after the last frame.
    Tracks finish(const std::vector<Port>& ports, const CaptureSpan& span, Notices& notices,
                  const Progress& progress);
    /// After `finish`, whose tracks they refer to.
    Findings takeFindings() { return std::move(findings_); }

private:
    struct HashKey {
        std::size_t operator()(const FlowKey& key) const;
    };
    struct SameKey {
        bool operator()(const FlowKey& a, const FlowKey& b) const;
    };

    /// A flow, with what would let the next frame skip the search for its own.
    struct Known {
        Known(const FlowKey& key, Description description, std::optional<std::int64_t> modulus)
            : flow(key, std::move(description), modulus) {}

        /// Whose frame came after its last one. Periodic traffic keeps its order.
        Known* successor = nullptr;
        Follower* follower = nullptr;
        std::size_t number = 0;
        std::optional<HeaderPattern> pattern;
        Flow flow;
    };

    void prefetchLaterFlows() const;
    bool addAsForeseen(const Frame& frame);
    Known* follow(const FlowKey& key, const Frame& frame, const Packet& packet,
                  const Reading& reading);
    Known* flowFor(const FlowKey& key, const Packet& packet, const Reading& reading);

    /// Null unless the protocol has one.
    Follower* followerOf(const Protocol* protocol);
    void offerIfFragment(const Packet& packet);
    /// Its follower, if it has one.
    void tell(const Known& known, const SeenMessage& message);
    void finishFollowers(std::span<const std::size_t> tracksOfFlows);

    std::optional<UserCounter> counter_;
    /// By the protocol's id.
    std::map<std::uint16_t, std::unique_ptr<Follower>> followers_;
    Findings findings_;
    CopyFilter copies_;
    std::deque<Known> flows_;
    std::unordered_map<FlowKey, Known*, HashKey, SameKey> index_;
    Known* last_ = nullptr;
    Tracks* drafts_ = nullptr;
    std::int64_t framesLeftOut_ = 0;
    Reported firstLeftOut_{.kind = EventKind::streamLimit, .time = missing};
    /// The names of the protocols whose followers got frames that are cut short.
    std::set<std::string_view> sliced_;
};

} // namespace takt
