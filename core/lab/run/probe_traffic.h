#pragma once

#include "core/lab/run/echoes.h"
#include "core/lab/run/frame_receiver.h"
#include "core/lab/run/traffic.h"
#include "core/lab/run/worst_spikes.h"

#include <deque>

namespace takt::lab {

/// A cell's senders, echo servers and receivers.
class ProbeTraffic final : public Traffic {
public:
    /// Starts them all, with the senders waiting.
    ProbeTraffic(Bench& bench, const Cell& cell, Setup& setup, RunData& data);

    void poll() override;
    bool ready() const override;
    void startSending() override;
    void stopSending() override;
    bool sending() const override;
    bool allSeen() const override;
    void stopLooking() override;
    bool looking() const override;
    void conclude() override;
    bool analyse(const Progress& progress) override;
    std::int64_t frames() const override;
    /// Of the stream that is least far.
    double shareSent() const override;
    void tell(Live& live) override;

private:
    void countUntraced();
    struct Sender {
        const StreamPlan& plan;
        RunningProbe probe;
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
    void catchSpikes(Sender& sender);
    /// One for each stream, then one for each responder of a group.
    std::vector<LiveStream> counts() const;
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
    WorstSpikes spikes_;
};

} // namespace takt::lab
