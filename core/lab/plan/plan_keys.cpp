#include "core/lab/plan/plan_keys.h"

#include "core/lab/plan/test_kind.h"
#include "core/model/text.h"

#include <algorithm>

namespace takt::lab {
namespace {

using KeyList = std::vector<PlanKey>;

std::string testKindWords() {
    std::string words;
    for (const TestKind& each : testKinds) {
        words.append(words.empty() ? "" : " ").append(each.word);
    }
    return words;
}

void add(KeyList& keys, PlanKey::Part part, std::initializer_list<PlanKey> more) {
    for (const PlanKey& each : more) {
        keys.emplace_back(each).part = part;
    }
}

void addTestKeys(KeyList& keys) {
    using enum PlanKey::Trait;
    using enum PlanKey::Control;
    using Part = PlanKey::Part;
    add(keys, Part::plan,
        {{"name", "Name", text, "", "Names the runs, unless configurations do."},
         {"origin", "Data is", word, "measured emulated",
          "Emulated runs are labelled so wherever they show.", identifiesRun},
         {"synchronised", "Clocks agree", flag, "",
          "You vouch that something outside the plan synchronises every timestamping clock with "
          "the senders'.",
          identifiesRun},
         {"repeats", "Repeats", number, "1", "How often each run is made.", inConfiguration},
         {"shuffle", "Shuffle the order", flag, "",
          "So that drift over the day does not pass for an effect."},
         {"ask", "Ask first", text, "such as: Plug in the switch.",
          "Words that you must confirm before the run.", inConfiguration}});
    add(keys, Part::devices,
        {{"devices"},
         {"devices.ssh", "Host", text, "As ssh takes it, such as root@talker"},
         {"devices.local", "This machine", flag},
         {"devices.netns", "Namespace", text, "None", "A network namespace on that machine."},
         {"devices.interface", "Interface", interface, "Needed for tuning and launch times",
          "The one under test."},
         {"devices.lease", "Lease", text, "30s",
          "How long the device waits for a silent workbench before it undoes everything."},
         {"devices.root", "Always take root", flag, "",
          "Even if only your own commands, or your program, need it."}});
    add(keys, Part::test,
        {{.path = "test", .traits = inConfiguration | inLoad | identifiesRun},
         {"test.kind", "Kind", word, testKindWords(),
          "periodic sends a frame each cycle; round-trip also awaits its echo; wakeup only "
          "measures how late the thread wakes; observe watches your own program.",
          alsoObserving},
         {"test.device", "Device", device, "", "The device on which your program runs.",
          onlyObserving},
         {"test.filter", "Filter", text, "all frames but those of ssh",
          "As for tcpdump, such as udp port 30200.", onlyObserving},
         {"test.program", "Program", command, "none: it is running already",
          "The program to start and end for each run. No shell reads it.", onlyObserving},
         {"test.trigger", "Trigger", text, "half a period",
          "A cycle that is later than this is kept, with its cause.", onlyObserving},
         {"test.sender", "Sender", device, "", "The device that sends."},
         {"test.client", "Client", device, "", "The device that sends the requests."},
         {"test.server", "Server", devices, "none",
          "The devices on which our echo runs. With none, whatever is at the address must answer.",
          onlyWithReplies},
         {"test.address", "Address", text, "IP:port, or a MAC address",
          "Such as 192.0.2.2:7788. A MAC address sends raw Ethernet.", ofFrames},
         {"test.receiver", "Receiver", device, "",
          "A device on which a probe timestamps the frames as they arrive.",
          notWithReplies | ofFrames},
         {"test.responders", "Responders", list, "one",
          "For a broadcast or multicast: their number, or addresses such as 192.0.2.11-50.",
          onlyWithReplies},
         {"test.period", "Period", text, "such as 1ms", "The cycle time, such as 1ms or 4800Hz.",
          alsoObserving},
         {"test.count", "Count", number, "", "How many cycles."},
         {"test.duration", "Duration", text, "such as 10min", "Instead of a count: such as 10min.",
          alsoObserving},
         {"test.warm_up", "Warm-up", text, "none",
          "Sent and stored before that, but not measured."},
         {"test.deadline", "Deadline", text, "none", "The longest round trip that is in time.",
          onlyWithReplies},
         {"test.timeout", "Timeout", text, "1s",
          "How long to wait for replies after the last request.", onlyWithReplies}});
    add(keys, Part::thread,
        {{"test.busy_poll", "Busy poll", flag, "",
          "The client spins instead of sleeping. It needs a CPU of its own.", onlyWithReplies}});
    add(keys, Part::frames,
        {{"test.payload", "Payload", number, "64", "In bytes.", alsoObserving | ofFrames},
         {"test.priority", "Priority", number, "0",
          "The socket's priority, which mqprio maps to a class.", ofFrames},
         {"test.vlan", "VLAN", number, "none", "The id in the tag.", ofFrames},
         {"test.pcp", "PCP", number, "0",
          "The tag's priority. For UDP, the VLAN's egress map sets it, and this checks it.",
          ofFrames},
         {"test.dscp", "DSCP", number, "0", "In the IP header.", ofFrames}});
    add(keys, Part::thread,
        {{"test.fifo", "FIFO priority", number, "none",
          "The thread's SCHED_FIFO priority, 1 to 99.", alsoObserving},
         {"test.cpu", "CPU", cpu, "any", "The CPU that the thread is held to.", alsoObserving},
         {"test.server_fifo", "Echo's priority", number, "the same",
          "The echo's SCHED_FIFO priority.", ofEcho},
         {"test.server_cpu", "Echo's CPU", cpu, "the same", "The CPU that the echo is held to.",
          ofEcho}});
    add(keys, Part::frames,
        {{"test.launch_time", "Launch time", flag, "",
          "Give each frame the time at which it is to leave. Ticking it sets up etf, and a queue "
          "and a priority for it.",
          notWithReplies | ofFrames},
         {"test.margin", "Margin", text, "400us",
          "How long before its launch time a frame is handed to the kernel.",
          notWithReplies | ofFrames},
         {"test.offset", "Offset", text, "0us", "Its place in the cycle, from taprio's base time.",
          ofFrames}});
    add(keys, Part::thread,
        {{"test.lock_memory", "Lock memory", flag, "", "Keep page faults out of the loop."}});
    add(keys, Part::frames,
        {{"test.stamps", "Timestamps", word, "software hardware none",
          "The sender's own. Only hardware ones show whether the NIC kept a launch time.",
          ofFrames},
         {"test.receiver_stamps", "At receiver", word, "software hardware",
          "The receiver's timestamps.", notWithReplies | ofFrames},
         {.path = "streams", .traits = inConfiguration | inLoad | identifiesRun}});
    add(keys, Part::capture,
        {{"capture", "Capture", table, R"({ method = "tap-file" })",
          "Watch the frames on the wire.", identifiesRun},
         {"capture.method", "Method", word, "live tap-file",
          "tap-file: the tap's own program records, and you attach its file afterwards."},
         {"capture.device", "On device", device, "",
          "For a live capture. With none, it is made on this machine."},
         {"capture.interface", "Interface", interface, "the device's", "For a live capture."},
         {"capture.stamps", "Timestamps", word, "software hardware", "For a live capture."}});
}

void addTuningKeys(KeyList& keys) {
    using enum PlanKey::Trait;
    using enum PlanKey::Control;
    using Part = PlanKey::Part;
    add(keys, Part::queues,
        {{.path = "tuning", .traits = inConfiguration | inLoad | identifiesRun},
         {"tuning.mqprio", "mqprio", table, "{ map = [2, 2, 1, 0, 2] }",
          "Gives each class of traffic its own transmit queues."},
         {"tuning.mqprio.map", "Map", list, "",
          "The class of each priority from 0. The last goes for the rest."},
         {"tuning.mqprio.queues", "Queues", list, "to suit the NIC", "COUNT@FIRST for each class."},
         {"tuning.taprio", "taprio", table,
          R"({ map = [2, 2, 1, 0, 2], queues = ["1@0", "1@1", "2@2"], schedule = [{ open = [0], for = "300us" }, { open = [1, 2], for = "700us" }] })",
          "Opens a gate for each class on a schedule."},
         {"tuning.taprio.map", "Map", list, "",
          "The class of each priority from 0. The last goes for the rest."},
         {"tuning.taprio.queues", "Queues", list, "", "COUNT@FIRST for each class."},
         {"tuning.taprio.base_time", "Base time", number, "0", "In ns on CLOCK_TAI."},
         {"tuning.taprio.offload", "Offload", flag, "", "The NIC keeps the schedule."},
         {"tuning.taprio.schedule", "Gate entry", tables, R"({ open = [0], for = "100us" })",
          "One step of the schedule."},
         {"tuning.taprio.schedule.open", "Open classes", list, "none",
          "The classes whose gates are open."},
         {"tuning.taprio.schedule.for", "For", text, "", "How long it lasts."},
         {"tuning.prio", "prio", table, "{ map = [2, 2, 1, 0, 2] }",
          "Strict priority in software. Its bands count as queues."},
         {"tuning.prio.map", "Map", list, "",
          "The class of each priority from 0. The last goes for the rest."},
         {"tuning.prio.bands", "Bands", number, "3", "How many there are."},
         {"tuning.etf", "etf", tables, R"({ class = 0, delta = "150us" })",
          "Holds each frame until its launch time, and drops those that have none."},
         {"tuning.etf.class", "Class", number, "",
          "One of the root qdisc's classes; or else give a queue."},
         {"tuning.etf.queue", "Queue", number, "",
          "One of the root qdisc's queues. With no class or queue, this is the root qdisc."},
         {"tuning.etf.delta", "Delta", text, "",
          "How long before its launch time etf passes a frame to the driver."},
         {"tuning.etf.offload", "Offload", flag, "", "The NIC keeps the launch time."},
         {"tuning.cbs", "cbs", tables, R"({ class = 1, bandwidth = "20Mbit", frame = 1522 })",
          "The credit-based shaper."},
         {"tuning.cbs.class", "Class", number, "",
          "One of the root qdisc's classes; or else give a queue."},
         {"tuning.cbs.queue", "Queue", number, "",
          "One of the root qdisc's queues. With no class or queue, this is the root qdisc."},
         {"tuning.cbs.bandwidth", "Bandwidth", text, "",
          "Such as 20Mbit. The four numbers below then follow from it."},
         {"tuning.cbs.frame", "Largest frame", number, "", "In bytes, with its FCS."},
         {"tuning.cbs.idleslope", "idleslope", number, "derived", "In kbit/s."},
         {"tuning.cbs.sendslope", "sendslope", number, "derived", "In kbit/s."},
         {"tuning.cbs.hicredit", "hicredit", number, "derived", "In bytes."},
         {"tuning.cbs.locredit", "locredit", number, "derived", "In bytes."},
         {"tuning.cbs.offload", "Offload", flag, "", "The NIC shapes."},
         {"tuning.tbf", "tbf", tables, R"({ class = 2, rate = "20Mbit", burst = 32768 })",
          "Holds a queue to a rate."},
         {"tuning.tbf.class", "Class", number, "",
          "One of the root qdisc's classes; or else give a queue."},
         {"tuning.tbf.queue", "Queue", number, "",
          "One of the root qdisc's queues. With no class or queue, this is the root qdisc."},
         {"tuning.tbf.rate", "Rate", text, "", "Such as 20Mbit."},
         {"tuning.tbf.burst", "Burst", number, "", "In bytes."},
         {"tuning.tbf.latency", "Latency", text, "50ms", "The longest that a frame may wait."},
         {"tuning.restore_qdisc", "Restore with", lines, "shell commands, one on each line",
          "Needed if the device has a root qdisc of its own."}});
    add(keys, Part::nic,
        {{"tuning.vlan", "VLAN interface", table, "{ id = 5 }", "Makes a VLAN on the interface."},
         {"tuning.vlan.id", "Id", number, "", "1 to 4094."},
         {"tuning.vlan.address", "Address", text, "such as 198.51.100.1/24",
          "The VLAN interface's own."},
         {"tuning.vlan.egress", "Egress map", pairs, "such as 3=6",
          "The PCP of each socket priority."}});
    add(keys, Part::clocks,
        {{"tuning.ptp4l", "ptp4l", table, R"({ role = "slave" })", "Runs PTP on the interface."},
         {"tuning.ptp4l.role", "Role", word, "master slave", "One device is the master."},
         {"tuning.ptp4l.stamps", "Timestamps", word, "hardware software", "Those that PTP uses."},
         {"tuning.ptp4l.config", "Config file", text, "none: PTP over Ethernet",
          "A file on the device."},
         {"tuning.ptp4l.tolerance", "Tolerance", text, "1us",
          "A clock is locked after three seconds within this."},
         {"tuning.ptp4l.timeout", "Timeout", text, "120s", "How long to wait for the lock."},
         {"tuning.phc2sys", "phc2sys", table, R"({ steer = "nic" })",
          "Keeps the NIC's clock and the system's together, as offload needs."},
         {"tuning.phc2sys.steer", "Steer", word, "nic system",
          "Which of the two clocks is changed."},
         {"tuning.phc2sys.tolerance", "Tolerance", text, "5us",
          "A clock is locked after three seconds within this."},
         {"tuning.phc2sys.timeout", "Timeout", text, "120s", "How long to wait for the lock."}});
    add(keys, Part::cpus,
        {{"tuning.irq", "Interrupt", tables, "{ priority = 90 }",
          "Places the interface's interrupts, or any one."},
         {"tuning.irq.match", "Name holds", text, "",
          "Only those of the interface whose names hold this."},
         {"tuning.irq.class", "Class", number, "all", "Only that of this class's queue."},
         {"tuning.irq.queue", "Queue", number, "all", "Only that of this queue."},
         {"tuning.irq.number", "Number", number, "", "Any one interrupt, by its number."},
         {"tuning.irq.name", "Exact name", text, "", "Any one interrupt, by its name."},
         {"tuning.irq.cpus", "CPUs", cpus, "as they are", "Such as 1 or 2-3."},
         {"tuning.irq.priority", "Priority", number, "as it is",
          "Its thread's SCHED_FIFO priority."},
         {"tuning.irqbalance", "irqbalance", setting, "", "Off pauses it."},
         {"tuning.shield", "Shield CPUs", cpus, "none",
          "Keeps those CPUs for the probes, or your program, alone."},
         {"tuning.cpu_latency", "CPU latency", text, "as it is",
          "0us keeps the CPUs out of deep sleep."},
         {"tuning.governor", "Governor", text, "as it is", "Such as performance."}});
    add(keys, Part::nic,
        {{"tuning.coalesce", "Coalescing", pairs, "such as rx-usecs=0", "The words of ethtool -C."},
         {"tuning.offloads", "Offloads", pairs, "such as gro=off", "The words of ethtool -K."},
         {"tuning.channels", "Channels", pairs, "such as combined=4", "The words of ethtool -L."},
         {"tuning.eee", "EEE", setting, "",
          "Energy-Efficient Ethernet lets the link sleep between frames."},
         {"tuning.speed", "Speed", number, "as it is", "In Mbit/s."}});
    add(keys, Part::commands,
        {{"tuning.commands", "Command", tables, "{}",
          "A shell command of your own, which runs on the device."},
         {"tuning.commands.run", "Run", text, "a shell command", "It runs before the test."},
         {"tuning.commands.undo", "Undo", text, "a shell command",
          "It runs afterwards, whatever happens."},
         {"tuning.commands.check", "Check", text, "a shell command",
          "What it prints is compared before and after the test."},
         {"tuning.commands.store_text", "Store its text", flag, "",
          "Otherwise only a digest is stored, as a command may hold a password."},
         {"tuning.commands.first", "Before all else", flag, "",
          "Otherwise it runs after the qdiscs."}});
    add(keys, Part::cpus,
        {{"tuning.other_irqs", "Other IRQs on", cpus, "as they are",
          "The CPUs of every other interrupt that can be moved."}});
    add(keys, Part::commands,
        {{"tuning.kernel", "Kernel", table, "{ realtime = true }",
          "The kernel that the device must run."},
         {"tuning.kernel.realtime", "PREEMPT_RT", setting, "",
          "Whether it must be a real-time kernel."},
         {"tuning.kernel.release", "Release holds", text, "anything", "A part of uname -r."},
         {"tuning.kernel.reboot", "Reboot with", text, "none: you reboot it by hand",
          "A shell command that boots that kernel."},
         {"tuning.kernel.timeout", "Timeout", text, "10min", "How long to wait for it."}});
    add(keys, Part::clocks,
        {{"tuning.step_date", "May step the date", flag, "",
          "Lets ptp4l and phc2sys step the system's clock."}});
    add(keys, Part::cpus,
        {{"tuning.timer_priority", "Timer priority", number, "as it is",
          "SCHED_FIFO for the threads of etf's timer."}});
}

void addCampaignKeys(KeyList& keys) {
    using enum PlanKey::Trait;
    using enum PlanKey::Control;
    using Part = PlanKey::Part;
    add(keys, Part::sweep,
        {{.path = "sweep", .traits = inConfiguration | inLoad},
         {"sweep.period", "Periods", list, "such as 500us, 1ms", "There is a run for each value."},
         {"sweep.payload", "Payloads", list, "such as 64, 1400", "There is a run for each value."},
         {"sweep.rate", "iperf3 rates", list, "such as 50Mbit, 200Mbit",
          "There is a run for each value."},
         {"sweep.margin", "Margins", list, "such as 200us, 400us",
          "There is a run for each value."},
         {"sweep.delta", "etf deltas", list, "such as 50us, 150us",
          "There is a run for each value."},
         {"configurations"}});
    add(keys, Part::loads,
        {{.path = "loads", .traits = inConfiguration},
         {"loads.stress", "stress", tables, R"({ options = "-c 2" })",
          "Loads the CPUs, the memory or the disks.", inLoad | identifiesRun},
         {"loads.stress.on", "On", devices, "", "The devices that it runs on."},
         {"loads.stress.options", "Options", text, "such as -c 2 -m 2",
          "They are split at spaces, and no shell reads them."},
         {"loads.stress-ng", "stress-ng", tables, R"({ options = "-c 2" })",
          "Loads the CPUs, the memory or the disks.", inLoad | identifiesRun},
         {"loads.stress-ng.on", "On", devices, "", "The devices that it runs on."},
         {"loads.stress-ng.options", "Options", text, "such as -c 2 -m 2",
          "They are split at spaces, and no shell reads them."},
         {"loads.iperf3", "iperf3", tables, R"({ rate = "100Mbit" })", "Loads the link.",
          inLoad | identifiesRun},
         {"loads.iperf3.from", "From", device, "", "The device that sends."},
         {"loads.iperf3.to", "To", device, "", "The device that receives."},
         {"loads.iperf3.address", "Address", text, "", "The receiving device's, without a port."},
         {"loads.iperf3.port", "Port", number, "5301"},
         {"loads.iperf3.rate", "Rate", text, "", "Such as 100Mbit. TCP needs none."},
         {"loads.iperf3.protocol", "Protocol", word, "udp tcp"},
         {"loads.iperf3.payload", "Payload", number, "iperf3's", "In bytes."},
         {"loads.iperf3.dscp", "DSCP", number, "0", "In the IP header."}});
    add(keys, Part::limits,
        {{"limits", "Limits", table, R"({ require = ["lost<=0"] })", "Gives each run a verdict.",
          inConfiguration | inLoad},
         {"limits.require", "Require", list, "such as max<=500us, lost<=0", "With commas between."},
         {"limits.baseline", "Baseline", text, "none",
          R"(The run that "baseline" in a limit stands for.)"},
         {"limits.measurement", "Only for", text, "every measurement",
          "The name of one measurement."}});
    add(keys, Part::tracing,
        {{"trace", "Trace the kernel", table, R"({ threshold = "200us" })",
          "Tells whose fault a late cycle was. It adds some latency.",
          inConfiguration | inLoad | identifiesRun},
         {"trace.threshold", "Later than", text, "the trigger",
          "A cycle that is later than this is traced."},
         {"trace.keep", "Keep", number, "10", "So many of the worst are stored."},
         {"counters", "Read the devices' counters", table, "{}",
          "Interrupts, frames and drops, on the time axis of the run.", inConfiguration | inLoad},
         {"counters.every", "Every", text, "1s", "How often."}});
    add(keys, Part::schedule,
        {{"schedule", "Schedule", table, R"({ every = "12h" })",
          "Lab > Monitor runs the plan again and again, and keeps its history."},
         {"schedule.every", "Every", text, "", "Such as 30min or 12h."},
         {"schedule.at", "Or at", list, "such as 07:10, 19:10", "Local times of day."},
         {"schedule.keep_samples", "Keep samples", text, "for ever",
          "Such as 30 days. After that, a run keeps its statistics and its worst samples."}});
}

} // namespace

std::span<const PlanKey> planKeys() {
    static const KeyList keys = [] {
        KeyList all;
        addTestKeys(all);
        addTuningKeys(all);
        addCampaignKeys(all);
        return all;
    }();
    return keys;
}

std::string_view PlanKey::table() const {
    const std::string_view whole = path;
    return whole.substr(0, std::max(whole.size() - name().size(), std::size_t{1}) - 1);
}

const PlanKey& planKey(std::string_view path) {
    return *std::ranges::find(planKeys(), path, &PlanKey::path);
}

std::string_view PlanKey::name() const {
    const std::string_view whole = path;
    return whole.substr(whole.rfind('.') + 1);
}

std::vector<std::string_view> keysOf(std::string_view table) {
    std::vector<std::string_view> names;
    for (const PlanKey& key : planKeys()) {
        if (key.table() == table) {
            names.push_back(key.name());
        }
    }
    return names;
}

std::vector<std::string_view> keysWith(PlanKey::Trait trait) {
    std::vector<std::string_view> names;
    for (const PlanKey& key : planKeys()) {
        if ((key.traits & trait) != 0) {
            names.push_back(key.name());
        }
    }
    return names;
}

std::vector<std::string_view> wordsFor(std::string_view path) {
    return partsOf(planKey(path).usual, ' ');
}

} // namespace takt::lab
