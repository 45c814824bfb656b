#pragma once

#include "capture/protocols/follower.h"
#include "capture/protocols/user_counter.h"
#include "capture/streams/copy_filter.h"
#include "capture/streams/flow.h"
#include "capture/streams/stream.h"

#include <deque>
#include <unordered_map>

namespace takt {

/// A frame, and what it has in common with itself at another point.
struct SeenFrame {
    Nanos time;
    /// Its counter, or the tag that a request shares with its reply.
    std::uint64_t number;
    /// Hashes: of its payload, and of no more than a sliced frame has.
    std::uint64_t content;
    std::uint64_t head;
};

/// Where a stream was seen.
struct Viewpoint {
    int file = 0;
    Stream stream;
    bool isReply = false;
    SpillList<SeenFrame> frames;
    /// Its first frames that look like some protocol, which may tell its role.
    std::unique_ptr<Flow> guesses;

    /// Call once, after the last frame.
    void settleRole();
};

/// One stream, or the requests and replies of one conversation, wherever they were seen.
struct Trail {
    bool isConversation = false;
    /// Every frame has a number.
    bool numbered = true;
    /// Where that wraps; or for a protocol that does not say, one past the highest.
    std::optional<std::int64_t> modulus;
    /// Its numbers are tags, which a sender may use again at once.
    bool reusesNumbers = false;
    bool sliced = false;
    std::deque<Viewpoint> points;
};

/// Notes frames for pairing, whatever their tags, TTL and FCS.
class SeenFrameLog {
public:
    SeenFrameLog(std::optional<UserCounter> counter, bool conversations)
        : counter_(counter), conversations_(conversations) {}

    void add(int file, const Frame& ethernetFrame);
    /// In order of first appearance.
    std::deque<Trail>& trails() { return trails_; }
    std::int64_t leftOut() const { return leftOut_; }

private:
    void addMessage(int file, const FlowKey& key, const Packet& packet, const Reading& reading,
                    SeenFrame seenFrame, std::optional<bool>& isSecond);
    void noteNumber(Trail& trail, const Protocol* protocol, std::int64_t number) const;
    void noteGuess(const FlowKey& key, const Packet& packet, const Frame& frame,
                   const Protocol& protocol, const Reading& reading);
    Trail* trailOf(std::uint64_t identity);
    Viewpoint* pointOf(Trail& trail, int file, const FlowKey& key, const Packet& packet,
                       const Reading& reading);

    std::optional<UserCounter> counter_;
    bool conversations_;
    CopyFilter copies_;
    /// Only to tell requests from replies as the collector does.
    std::unordered_map<const Protocol*, std::unique_ptr<Follower>> followers_;
    std::deque<Trail> trails_;
    std::unordered_map<std::uint64_t, Trail*> index_;
    std::size_t points_ = 0;

    std::int64_t leftOut_ = 0;
};

} // namespace takt
