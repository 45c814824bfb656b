// What Taktlab knows of NIC drivers, from their source in Linux 6.1 and 6.12.
#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// From `first` to `last`.
struct QueueSpan {
    int first = 0;
    int last = 0;

    bool holds(int queue) const { return queue >= first && queue <= last; }
};

struct Driver {
    /// As `ethtool -i` gives them. None for a driver that is not known, of which nothing is
    /// assumed.
    Words names;
    /// The queues that have launch time and cbs in hardware, if any do, and whether taprio is.
    std::optional<QueueSpan> launchQueues;
    std::optional<QueueSpan> cbsQueues;
    bool gates = false;
    /// It takes only the nanoseconds of a launch time, in steps of so many.
    bool ignoresSeconds = false;
    Nanos launchStep = 1;
    /// Launch time on one queue turns it on for a cbs queue too.
    bool launchHoldsCbsQueue = false;
    /// Offload resets the adapter, and the link with it. The reset may set its clock to UTC.
    bool offloadResets = false;
    bool resetSetsClock = false;
    /// Before this kernel (100 × major + minor) only one frame at a time gets a send timestamp.
    int oneTimestampBefore = 0;
    /// Segmented TCP and UDP take queue 0, whatever their priority.
    bool segmentsOnQueue0 = false;
    /// It keeps rx-usecs in clock cycles, and rounds down both ways.
    bool roundsCoalescing = false;
    /// No gate may open twice in a cycle.
    bool oneWindowEach = false;
    /// How the names of a queue's interrupts end, before its number.
    Words queueInterrupts{"-TxRx-", "-tx-", "-rx-", "-input.", "-output."};
    /// To follow a refusal of taprio offload, and a lack of queues.
    const char* gatesAdvice = "";
    const char* queuesAdvice = nullptr;

    bool known() const { return !names.empty(); }
};

const Driver& driverNamed(const std::string& name);

/// A device's interface, as it is before a cell changes it.
struct NicFacts {
    static NicFacts read(Device& device, const std::string& interface);

    /// What `takt-probe clocks` says.
    KeyValues said;
    const Driver* driver = &driverNamed({});

    std::string value(const std::string& key) const {
        return said.contains(key) ? said.at(key) : "";
    }
    bool hasClock() const { return !value("phc").empty() && value("phc") != "none"; }
    bool timestampsSends() const { return value("tx_stamps").ends_with("hardware"); }
};

/// With the queues that the plan leaves to Taktlab chosen for this driver.
Tuning fitted(Tuning tuning, const Driver& driver);

bool offloadsLaunchTime(const Tuning& tuning);
/// The NIC's clock times its frames or gates.
bool offloadsTime(const Tuning& tuning);
bool offloadsAnything(const Tuning& tuning);
/// On some driver, if not on this one, it would take the link down for a while.
inline bool mayResetLink(const Tuning& tuning) {
    return tuning.changesNic() || offloadsAnything(tuning);
}

} // namespace takt::lab
