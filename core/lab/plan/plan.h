// A plan, checked and with every configuration worked out. docs/plans.md has the keys.
#pragma once

#include "core/lab/plan/tuning.h"
#include "core/model/run.h"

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

enum class TestKind { periodic, wakeup };

/// One thread that keeps time on a device, and in a periodic test sends a frame each cycle.
struct StreamPlan {
    /// Empty if it is the test's only one.
    std::string name;
    std::string sender;
    double periodNs = 0;
    std::int64_t count = 0;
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
    std::string stamps;
    std::optional<std::string> receiver;
    bool receiverHardwareStamps = false;
};

struct CapturePlan {
    /// The tap's own program records to disk, and the file is attached afterwards.
    bool tapFile = false;
    /// None for the workbench's own process.
    std::optional<std::string> device;
    std::string interface;
    bool hardwareStamps = false;
};

/// What becomes one run: a configuration, at one point of its sweep.
struct Cell {
    std::string name;
    std::string configuration;
    KeyValues tags;
    TestKind kind = TestKind::periodic;
    std::vector<StreamPlan> streams;
    /// By device.
    std::map<std::string, Tuning> tuning;

    const Tuning& tuningOf(const std::string& device) const;
};

struct Plan {
    static constexpr std::size_t mostCells = 10'000;
    static constexpr std::size_t mostStreams = 32;

    std::string name;
    /// The file, as messages name it.
    std::string source;
    Origin origin = Origin::measured;
    /// The user vouches that whatever stamps the frames keeps the senders' time.
    bool synchronised = false;
    std::vector<DevicePlan> devices;
    std::optional<CapturePlan> capture;
    std::vector<Cell> cells;

    /// Those that the cell sends from, listens on or tunes.
    std::set<std::string> devicesOf(const Cell& cell) const;
    const DevicePlan& device(const std::string& deviceName) const;
};

/// These run nothing. They throw InputError, with the line.
Plan parsePlan(std::string_view text, const std::string& source);
Plan readPlan(const std::string& path);
std::string readPlanText(const std::string& path);

/// A device that is in no plan: "local" is this machine, and anything else is for ssh.
DevicePlan deviceForHost(const std::string& host);

} // namespace takt::lab
