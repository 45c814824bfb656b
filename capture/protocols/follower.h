#pragma once

#include "capture/protocols/protocol.h"
#include "core/model/findings.h"

namespace takt {

struct SeenMessage {
    const Frame& frame;
    const Packet& packet;
    const Reading& reading;
    /// The number of its flow, which stands for its track in what is found.
    std::size_t flow = 0;

    /// It is the first in its frame.
    bool isFirst() const { return frame.wireLength != 0; }
    Reported report(EventKind kind, std::int64_t before, std::int64_t after) const {
        return {kind, frame.time, frame.packet, static_cast<std::int64_t>(flow), before, after};
    }
};

/// Follows one protocol through a whole capture, for what no single frame shows.
class Follower {
public:
    virtual ~Follower() = default;

    /// Before its flow is chosen, for a message that is unlike the last of any flow.
    virtual void correct(const Packet& /*packet*/, Reading& /*reading*/) {}
    virtual void add(const SeenMessage& message, Findings& findings) = 0;
    /// An IP fragment but the first, of any protocol.
    virtual void addFragment(const Packet& /*packet*/) {}
    /// After the last frame.
    virtual void finish(Findings& /*findings*/) {}
    /// What the capture calls the stream with that identity, or nothing.
    virtual std::string nameOf(std::uint64_t /*identity*/) const { return {}; }
};

/// Reports each change of a status that every frame of a stream has, and a first that is bad.
class StatusFollower final : public Follower {
public:
    /// `missing` where a frame has none.
    using StatusOf = std::int64_t (*)(const Packet&);

    StatusFollower(EventKind kind, StatusOf statusOf, bool (*isSound)(std::int64_t))
        : kind_(kind), statusOf_(statusOf), isSound_(isSound) {}

    void add(const SeenMessage& message, Findings& findings) override {
        const std::int64_t status = statusOf_(message.packet);
        latest_.resize(std::max(latest_.size(), message.flow + 1), missing);
        std::int64_t& latest = latest_[message.flow];
        if (status != missing && status != latest) {
            if (latest != missing || !isSound_(status)) {
                findings.reports.add(message.report(kind_, latest, status));
            }
            latest = status;
        }
    }

private:
    EventKind kind_;
    StatusOf statusOf_;
    bool (*isSound_)(std::int64_t);
    /// By flow.
    std::vector<std::int64_t> latest_;
};

std::unique_ptr<Follower> followEthercat();
std::unique_ptr<Follower> followRtps();

} // namespace takt
