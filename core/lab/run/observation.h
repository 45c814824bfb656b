#pragma once

#include "core/import/spikes/observed_frames.h"
#include "core/import/spikes/spike_records.h"
#include "core/lab/run/observed_program.h"
#include "core/lab/run/recent_frames.h"
#include "core/lab/run/running_probe.h"
#include "core/lab/run/traffic.h"
#include "core/lab/run/worst_spikes.h"

namespace takt::lab {

/// Another program's traffic. The workbench finds its cycles in the latest frames, and tells the
/// probe, which decides from then on which are late.
class Observation final : public Traffic {
public:
    Observation(Bench& bench, const Cell& cell, const Setup& setup, RunData& data,
                const Listener& listener);

    void poll() override;
    bool ready() const override { return probe_.recording.ready; }
    void startSending() override;
    void stopSending() override;
    bool sending() const override { return !probe_.ended(); }
    bool allSeen() const override { return true; }
    void stopLooking() override {}
    bool looking() const override { return program_ && !program_->ended(); }
    void conclude() override;
    bool analyse(const Progress& progress) override;
    std::int64_t frames() const override { return frames_.count(); }
    double shareSent() const override;
    void tell(Live& live) override;

private:
    struct Flow {
        std::int64_t frames = 0;
        Nanos first = 0;
        Nanos last = 0;
        bool isBare = false;
    };

    void take(std::uint32_t type, Bytes body);
    void count(const Frame& frame, std::uint64_t flow);
    void keep(Spike spike);
    void findCycles();
    std::string ordersFor(const Measurement& measurement);
    void followProgram();
    std::string whyNoCycle() const;
    void countPassedOver(SpikeCensus& census) const;

    Device& device_;
    const ObservePlan& plan_;
    const Setup& setup_;
    RunData& data_;
    const Listener& listener_;
    WorstSpikes spikes_;
    SpikeRecords records_;
    ObservedFrames frames_;
    RunningProbe probe_;
    std::optional<ObservedProgram> program_;
    RecentFrames recent_;
    /// What `recent_` was last found to hold.
    RunData measured_;
    std::map<std::uint64_t, Flow> flows_;
    std::optional<std::uint64_t> mainFlow_;
    std::optional<Clock::time_point> started_;
    Clock::time_point nextSearch_;
    bool stopped_ = false;
    bool toldOfNoCycle_ = false;
    bool toldOfEnd_ = false;
};

} // namespace takt::lab
