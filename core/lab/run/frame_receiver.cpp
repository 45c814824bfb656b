#include "core/lab/run/frame_receiver.h"

#include "capture/live/live_interface.h"
#include "capture/live/pcap_stream.h"
#include "core/import/scanning.h"

#include <fmt/ranges.h>

namespace takt::lab {
namespace {

class LocalCapture final : public FrameReceiver {
public:
    explicit LocalCapture(const CapturePlan& capture)
        : interface_(capture.interface, capture.hardwareTimestamps) {}

    void poll() override {
        // Bounded, so that a flood cannot hold up the rest of the run.
        constexpr int mostAtOnce = 200'000;
        Frame frame;
        for (int count = 0; !drops_ && count < mostAtOnce && interface_.next(frame); ++count) {
            seenFrames_.add(frame);
        }
    }
    bool listening() const override { return true; }
    void stop() override {
        poll();
        drops_ = interface_.drops();
    }
    std::optional<std::int64_t> drops() const override { return drops_; }
    ReceivedFrames& seenFrames() override { return seenFrames_; }

private:
    LiveInterface interface_;
    ReceivedFrames seenFrames_;
    std::optional<std::int64_t> drops_;
};

std::string filterFor(const Cell& cell) {
    std::set<std::string> terms;
    for (const StreamPlan& stream : cell.streams) {
        terms.insert(stream.ethernet
                         ? "ether proto 0x88b5"
                         : "udp dst port " + stream.address.substr(stream.address.rfind(':') + 1));
    }
    // ProfiShark's prefix hides the headers, and `vlan` shifts every term after it.
    return fmt::format("ether[0:4] = 0x06000000 or {0} or (vlan and ({0}))",
                       fmt::join(terms, " or "));
}

class Tcpdump final : public FrameReceiver {
public:
    Tcpdump(Device& device, const CapturePlan& capture, const Cell& cell) : device_(device) {
        // -Z root, because a process that changes its user no longer ends with its guard.
        Words command = wordsOf(fmt::format(
                            "tcpdump -n -Z root -U --immediate-mode --time-stamp-precision=nano "
                            "-B 32768 -s {} -w - -i",
                            liveSnapBytes)) +
                        Words{capture.interface};
        if (capture.hardwareTimestamps) {
            // tcpdump would only warn, and go on with the host's timestamps.
            if (device.clocks(capture.interface)["rx_stamps"].find("hardware") ==
                std::string::npos) {
                refuseSoftwareTimestamps(capture.interface);
            }
            command = command + Words{"-j", "adapter_unsynced"};
        }
        interface_ = capture.interface;
        child_ = device.link().ask(TAKT_ASK_START, command + Words{filterFor(cell)});
    }

    void poll() override {
        if (drops_) {
            return;
        }
        const News news = device_.link().take(child_);
        said_ += news.err;
        try {
            stream_.feed(news.out, [&](Frame& frame) {
                ++frames_;
                seenFrames_.add(frame);
            });
        } catch (const BrokenFile& broken) {
            device_.fail(fmt::format("tcpdump's output {}.", broken.what()));
        }
        if (said_.find("time stamp") != std::string::npos ||
            said_.find("Time stamp") != std::string::npos) {
            refuseSoftwareTimestamps(interface_);
        }
        if (news.status) {
            reconcile();
        } else if (deadline_ && (stopped_ || !listening()) && Clock::now() > *deadline_) {
            device_.link().lose("it stopped answering");
        }
    }
    bool listening() const override { return said_.find("listening on") != std::string::npos; }
    void stop() override {
        stopped_ = true;
        deadline_ = Clock::now() + device_.patience();
        device_.link().tell(TAKT_ASK_STOP, child_);
    }
    std::optional<std::int64_t> drops() const override { return drops_; }
    ReceivedFrames& seenFrames() override { return seenFrames_; }

private:
    [[noreturn]] void refuseSoftwareTimestamps(const std::string& interface) const {
        device_.fail(
            fmt::format(R"({0} cannot timestamp every frame in hardware (see `ethtool -T {0}`). )"
                        R"(For the host's timestamps, set stamps = "software" in [capture].)",
                        interface));
    }

    /// Its own counts, against what arrived here.
    void reconcile() {
        const std::optional<std::int64_t> passed = framesPassedToTcpdump(said_, interface_ == "lo");
        if (!stopped_ || !passed) {
            throw RunCut(device_.name() + ": tcpdump ended early: " + squeezed(said_));
        }
        drops_ = *passed - frames_;
    }

    Device& device_;
    std::string interface_;
    RequestId child_{};
    PcapStream stream_;
    ReceivedFrames seenFrames_;
    std::string said_;
    std::int64_t frames_ = 0;
    bool stopped_ = false;
    std::optional<Clock::time_point> deadline_ = Clock::now() + device_.patience();
    std::optional<std::int64_t> drops_;
};

class Receiver final : public FrameReceiver {
public:
    Receiver(Device& device, const Words& command) : probe_(device, command) {}

    void poll() override {
        probe_.poll();
        if (probe_.ended() && (!stopped_ || !probe_.recording.end)) {
            throw RunCut(probe_.device().name() + ": the receiving probe ended early.");
        }
    }
    bool listening() const override { return probe_.recording.ready; }
    void stop() override {
        stopped_ = true;
        probe_.stop();
    }
    std::optional<std::int64_t> drops() const override {
        const Recording& recording = probe_.recording;
        return recording.end ? std::optional(recording.total("socket_drops").value_or(0) +
                                             recording.total("overruns").value_or(0))
                             : std::nullopt;
    }
    ReceivedFrames& seenFrames() override { return probe_.recording.received; }

private:
    RunningProbe probe_;
    bool stopped_ = false;
};

} // namespace

std::optional<std::int64_t> framesPassedToTcpdump(const std::string& said, bool onLoopback) {
    const auto total = [&](std::string_view what) -> std::optional<std::int64_t> {
        for (const std::string& line : linesOf(said)) {
            if (const auto count = numberAfter(line, ""); line.ends_with(what) && count >= 0) {
                return count;
            }
        }
        return std::nullopt;
    };
    const std::optional<std::int64_t> captured = total(" captured");
    // On loopback the kernel counts each frame twice.
    const std::int64_t filtered = onLoopback ? 0 : total("received by filter").value_or(0);
    return captured ? std::optional(
                          std::max(filtered, *captured + total("dropped by kernel").value_or(0)))
                    : std::nullopt;
}

std::unique_ptr<FrameReceiver> captureHere(const CapturePlan& capture) {
    return std::make_unique<LocalCapture>(capture);
}

std::unique_ptr<FrameReceiver> captureOn(Device& device, const CapturePlan& capture,
                                         const Cell& cell) {
    return std::make_unique<Tcpdump>(device, capture, cell);
}

std::unique_ptr<FrameReceiver> receiveOn(Device& device, const Words& command) {
    return std::make_unique<Receiver>(device, command);
}

} // namespace takt::lab
