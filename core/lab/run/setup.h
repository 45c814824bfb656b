#pragma once

#include "core/lab/run/links.h"
#include "core/lab/run/time_keeping.h"
#include "core/lab/tuning/irq_watch.h"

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
    /// So that no frame waits for ARP. Throws SystemError if an address does not answer.
    void greetNeighbours(const Listener& listener, const Progress& progress) const;
    /// Throws SystemError if a time daemon has ended.
    void poll() { clocks_.poll(); }
    /// Fails the run if a setting changed under it. `shareSent` is of the planned cycles.
    void readAfter(Run& run, double shareSent);

    /// The probe's command, inside the device's shield if it has one.
    Words probeCommand(const std::string& device, const Words& arguments) const;
    /// The plan's daemons keep this clock of the device on PTP time, and have not lost their lock.
    bool keepsPtpTime(const std::string& device, bool nicClock) const;
    /// They keep its NIC's clock and its own together.
    bool keepsNicInStep(const std::string& device) const;
    const std::map<std::string, Tuner>& tuners() const { return tuners_; }

private:
    /// A device's part of the cell, once its interface is known.
    struct Part {
        Tuning tuning;
        const Driver* driver = nullptr;
        std::set<std::string> pinnedIrqs;
        std::optional<IrqWatch> irqs;
    };

    void survey(Tuner& tuner);
    void tune(Tuner& tuner, Part& part, const Listener& listener, const Progress& progress);
    /// A device on the same machine, as two namespaces are, that has already made this setting of
    /// the whole machine.
    std::optional<std::string> earlierTwin(Tuner& tuner,
                                           std::optional<std::string> Tuning::*setting);
    void keepTimestamping(Tuner& tuner, const Tuning& tuning) const;
    void describe(Tuner& tuner, Settings& settings);
    void checkCaptureTimestamps(Run& run) const;
    void checkQueues(Tuner& tuner, Run& run);

    Bench& bench_;
    const Cell& cell_;
    std::map<std::string, Tuner> tuners_;
    std::map<std::string, std::string> shields_;
    std::map<std::string, Part> parts_;
    std::optional<Links> links_;
    TimeKeeping clocks_;
    Notices cautions_;
};

} // namespace takt::lab
