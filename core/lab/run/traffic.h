#pragma once

#include "core/lab/run/echoes.h"
#include "core/lab/run/frame_receiver.h"
#include "core/lab/run/setup.h"
#include "core/lab/run/spike_trap.h"

#include <deque>

namespace takt::lab {

/// A cell's senders, echo servers and lookouts, and the tracks that they add to its run.
/// Every function but `conclude` may throw SystemError.
class Traffic {
public:
    /// Starts them all, with the senders waiting.
    Traffic(Bench& bench, const Cell& cell, Setup& setup, RunData& data);

    void poll();
    bool ready() const;
    void startSending();
    void stopSending();
    bool sending() const;
    /// Every frame that was not dropped has been seen, so there is nothing to wait for.
    bool allSeen() const;
    void stopLooking();
    bool looking() const;
    /// Notes in the run and its tracks how everything ended.
    void conclude();

    /// One for each stream, then one for each responder of a group.
    std::vector<LiveStream> counts() const;
    /// Of the stream that is least far.
    double shareSent() const;

private:
    struct Sender {
        const StreamPlan& plan;
        RunningProbe probe;
        SpikeTrap trap;
        std::uint64_t id = 0;
        /// How many of its tracks the run has.
        std::size_t adopted = 0;
    };
    struct Post {
        std::unique_ptr<FrameReceiver> receiver;
        /// None for the workbench's own machine.
        std::optional<std::string> device;
        std::string name;
        bool hardwareTimestamps = false;
        std::vector<const StreamPlan*> streams;
        /// How many of its tracks have been looked at.
        std::size_t adopted = 0;
    };

    void startReceivers();
    void adopt(Sender& sender);
    void adopt(Post& post);
    void keep(Spike spike);
    const Sender* senderOf(const Post& post, const GrowingTrack& track) const;
    bool synchronised(const std::optional<std::string>& device, bool hardwareTimestamps,
                      const StreamPlan& stream) const;
    void describe(Sender& sender) const;

    Bench& bench_;
    const Cell& cell_;
    Setup& setup_;
    RunData& data_;
    Echoes echoes_;
    std::deque<Sender> senders_;
    std::vector<Post> posts_;
    bool started_ = false;
    std::vector<Spike> spikes_;
};

} // namespace takt::lab
