// A plan, checked and with every configuration worked out. docs/plans.md has the keys.
#pragma once

#include "core/lab/plan/load.h"
#include "core/lab/plan/schedule.h"
#include "core/lab/plan/test_kind.h"
#include "core/lab/plan/tuning.h"
#include "core/model/run.h"

#include <algorithm>
#include <set>

namespace takt::lab {

struct DevicePlan {
    std::string name;
    /// As ssh takes it; none for this machine.
    std::optional<std::string> ssh;
    std::optional<std::string> netns;
    std::optional<std::string> interface;
    /// How long the device waits for a silent workbench before it undoes everything.
    Nanos lease = 30 * nanosPerSecond;
    /// Its guard runs as root even if no setting needs that, for the plan's own commands.
    bool root = false;
};

/// The far end of a round trip.
struct EchoPlan {
    static constexpr std::int64_t mostResponders = 256;

    /// The devices that run our echo. With none, whatever is at the address must answer.
    std::vector<std::string> servers;
    std::optional<std::int64_t> fifo;
    std::optional<std::int64_t> cpu;
    /// Who should answer a broadcast or multicast: their addresses, or else only their number.
    std::vector<std::string> responders;
    std::optional<std::int64_t> expected;
    std::optional<Nanos> deadline;
    /// How long the client waits for replies after its last request.
    Nanos timeout = 0;
    /// The client never sleeps.
    bool busyPoll = false;
};

/// One thread that keeps time on a device, and except in a wake-up test sends a frame each cycle.
struct StreamPlan {
    static constexpr std::int64_t mostCycles = 1'000'000'000;
    static constexpr std::int64_t leastPayload = 32;
    static constexpr std::int64_t mostPayload = 65'000;

    /// Empty if it is the test's only one.
    std::string name;
    /// Or the client.
    std::string sender;
    double periodNs = 0;
    /// The cycles that are measured, and those that come before them.
    std::int64_t count = 0;
    std::int64_t warmUpCycles = 0;
    /// The same two, where the plan gives them as times.
    std::optional<Nanos> duration;
    Nanos warmUp = 0;
    std::optional<std::int64_t> fifo;
    std::optional<std::int64_t> cpu;
    bool lockMemory = false;

    /// ADDRESS:PORT, or a MAC address.
    std::string address;
    bool ethernet = false;
    std::int64_t payloadBytes = 0;
    std::int64_t priority = 0;
    std::optional<std::int64_t> vlan;
    std::optional<std::int64_t> pcp;
    std::optional<std::int64_t> dscp;
    /// Set if the frames have launch times.
    std::optional<Nanos> margin;
    Nanos offset = 0;
    /// "software", "hardware" or "none".
    std::string timestamps;
    std::optional<std::string> receiver;
    bool receiverHardwareTimestamps = false;
    EchoPlan echo;

    /// Of its longest frame, without the FCS. A longer datagram goes in fragments.
    std::int64_t frameBytes() const {
        const std::int64_t headers = ethernet ? 0 : address.starts_with('[') ? 48 : 28;
        return 14 + (vlan ? 4 : 0) +
               (ethernet ? payloadBytes : std::min<std::int64_t>(payloadBytes + headers, 1500));
    }
    /// Its frames, or the replies to them, are sent from there by our probe.
    bool leaves(const std::string& device) const {
        return sender == device || std::ranges::count(echo.servers, device) > 0;
    }
};

/// Watching a program that is not ours.
struct ObservePlan {
    std::string device;
    /// As for tcpdump.
    std::optional<std::string> filter;
    std::optional<double> periodNs;
    /// Without it, until the user stops the run or the program ends.
    std::optional<Nanos> duration;
    /// A cycle that is later than this is a spike. Without it, half its period.
    std::optional<Nanos> trigger;
    /// Empty if it runs already.
    std::vector<std::string> program;
    std::optional<std::int64_t> fifo;
    std::optional<std::int64_t> cpu;
    std::int64_t payloadBytes = 64;
    /// It is only to see what there is, so no cycle is no failure.
    bool isTrial = false;

    /// One of the program's words has this, such as "{payload}".
    bool mentions(std::string_view placeholder) const;
    /// With the period and the payload in their placeholders.
    std::vector<std::string> programWords() const;
};

struct CapturePlan {
    /// The tap's own program records to disk, and the file is attached afterwards.
    bool tapFile = false;
    /// None for the workbench's own process.
    std::optional<std::string> device;
    std::string interface;
    bool hardwareTimestamps = false;
};

struct TracePlan {
    /// A cycle whose work ends more than this after it was due is a spike. 0 if an
    /// observed program's period is to decide.
    Nanos threshold = 0;
    /// So many of the worst are stored.
    std::int64_t keep = 10;
};

/// What becomes one run: a configuration under a load, at one point of its sweep, once.
struct Cell {
    std::string name;
    /// The same for all its repeats.
    std::string nameOfRepeats;
    std::string configuration;
    /// Its configuration, load and swept values.
    KeyValues coordinates;
    KeyValues tags;
    TestKind kind = testKinds.front();
    /// It has either these or that.
    std::vector<StreamPlan> streams;
    std::optional<ObservePlan> observe;
    /// By device.
    std::map<std::string, Tuning> tuning;
    LoadPlan load;
    std::optional<TracePlan> trace;
    /// How often the devices' counters are read, if they are.
    std::optional<Nanos> countersEvery;
    /// A baseline's statistic is still to be looked up.
    std::vector<Limit> limits;
    /// What the user must do first, such as plug in a switch.
    std::string request;
    std::int64_t repeat = 1;
    /// Its place in the plan, from 1, whatever the order of running.
    std::size_t place = 0;
    /// Changes with any edit of the plan that changes this cell.
    std::string fingerprint;
    /// Set by a monitor.
    std::optional<Round> round;

    const Tuning& tuningOf(const std::string& device) const;
    /// The hosts that its streams and loads send to by IP, without port or brackets.
    std::set<std::string> addresses() const;
    /// The devices whose kernel is traced: one for each stream, or the one that is observed.
    std::vector<std::string> tracedDevices() const;
    /// How long its longest stream runs, with its warm-up. 0 if that is not known.
    Nanos length() const;
};

struct Plan {
    static constexpr std::size_t mostCells = 10'000;
    static constexpr std::size_t mostStreams = 32;

    std::string name;
    /// The file, as messages name it.
    std::string source;
    Origin origin = Origin::measured;
    /// The user vouches that whatever timestamps the frames keeps the senders' time.
    bool synchronised = false;
    bool shuffle = false;
    std::vector<DevicePlan> devices;
    std::optional<CapturePlan> capture;
    /// For `takt monitor`.
    std::optional<Schedule> schedule;
    std::vector<Cell> cells;

    /// Those that the cell sends from, listens on, loads or tunes.
    std::set<std::string> devicesOf(const Cell& cell) const;
    const DevicePlan& device(const std::string& deviceName) const;
    /// As it stands before anything is measured, and before it is in a campaign.
    Run runOf(const Cell& cell) const;
    /// Of all its cells, without setting up.
    Nanos length() const;
};

/// These run nothing. They throw InputError, with the line.
Plan parsePlan(std::string_view text, const std::string& source);
Plan readPlan(const std::string& path);
std::string readPlanText(const std::string& path);

/// A device that is in no plan: "local" is this machine, and anything else is for ssh.
DevicePlan deviceForHost(const std::string& host);

} // namespace takt::lab
