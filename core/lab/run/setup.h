#pragma once

#include "core/lab/run/bench.h"
#include "core/lab/tuning/clock_sync.h"

namespace takt::lab {

/// One cell's tuning, on all its devices. The bench undoes it.
class Setup {
public:
    Setup(Bench& bench, const Cell& cell, bool dryRun);

    /// Makes the changes, and waits for links and clocks. Throws SystemError.
    void apply(const Listener& listener, const Progress& progress);
    /// Stores what the devices are and how they are set, and starts recording the clocks' offsets.
    /// Throws SystemError if a setting is not in force, or a stream could not get through.
    void readBefore(RunData& data);
    /// Throws SystemError if a time daemon has ended.
    void poll();
    /// Fails the run if a setting changed under it.
    void readAfter(Run& run);

    /// The probe's command, inside the device's shield if it has one.
    Words probeCommand(const std::string& device, const Words& arguments) const;
    /// The plan's daemons keep this clock of the device on PTP time, and have not lost their lock.
    bool keepsPtpTime(const std::string& device, bool nicClock) const;
    /// They keep its NIC's clock and its own together.
    bool keepsNicInStep(const std::string& device) const;
    const std::map<std::string, Tuner>& tuners() const { return tuners_; }

private:
    void tune(Tuner& tuner, const Tuning& tuning, const Listener& listener,
              const Progress& progress);
    /// A device on the same machine, as two namespaces are, that has already made this setting of
    /// the whole machine.
    std::optional<std::string> earlierTwin(Tuner& tuner,
                                           std::optional<std::string> Tuning::*setting);
    void keepStamping(Tuner& tuner, const Tuning& tuning) const;
    void describe(Tuner& tuner, KeyValues& setup);
    void checkClock(Device& device, Run& run) const;
    void checkQueues(Tuner& tuner, Run& run);

    Bench& bench_;
    const Cell& cell_;
    std::map<std::string, Tuner> tuners_;
    std::map<std::string, std::string> shields_;
    std::vector<ClockSync> syncs_;
    /// Of each device before the run, as `takt-probe clocks` gives it.
    std::map<std::string, Nanos> bootTimes_;
    bool lockHeld_ = true;
};

} // namespace takt::lab
