#include "core/lab/device/proc_files.h"
#include "core/lab/tuning/steps.h"
#include "core/model/units.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace takt::lab {
namespace {

Hierarchy findCpusets(Device& device) {
    for (const Hierarchy& each : parseCpusetMounts(device.read("/proc/mounts").value_or(""))) {
        if (!each.unified ||
            device.read(each.path + "/cgroup.controllers").value_or("").find("cpuset") !=
                std::string::npos) {
            return each;
        }
    }
    device.fail(device.plan().netns
                    ? "a shield cannot be made from inside netns, which hides the cgroup mounts."
                    : "no cpuset hierarchy is mounted. Try `mount -t cgroup2 none /sys/fs/cgroup`; "
                      "the kernel needs CONFIG_CPUSETS.");
}

void makeGroup(Tuner& tuner, const Hierarchy& hierarchy, const std::string& group) {
    // Tasks can be born into it while the others are moved out, hence the rounds.
    constexpr const char* remove = R"(
        for round in 1 2 3 4 5; do
            [ -d "$1" ] || exit 0
            for task in $(cat "$1/$3"); do echo "$task" > "$2/$3"; done 2>/dev/null
            rmdir "$1" 2>/dev/null || sleep 1
        done
        [ ! -d "$1" ] || rmdir "$1")";
    tuner.change(Words{"mkdir", group},
                 Command(script(remove, {group, hierarchy.path,
                                         hierarchy.unified ? "cgroup.procs" : "tasks"}),
                         shellText({"rmdir", group}) + "  # after moving its tasks back"));
}

void expectCpus(Tuner& tuner, const std::string& path, const std::string& cpus) {
    tuner.expect({"shield.cpus",
                  [&device = tuner.device(), path] { return device.read(path).value_or("gone"); },
                  cpus,
                  [cpus](const std::string& reading) {
                      return parseCpuList(reading) == parseCpuList(cpus);
                  }});
}

void shieldUnified(Tuner& tuner, const Hierarchy& hierarchy, const std::string& group,
                   const std::string& cpus) {
    Device& device = tuner.device();
    const std::string control = hierarchy.path + "/cgroup.subtree_control";
    if (device.read(control).value_or("").find("cpuset") == std::string::npos) {
        tuner.change(Command::write(control, "+cpuset"), Command::write(control, "-cpuset"));
    }
    makeGroup(tuner, hierarchy, group);
    tuner.change(Command::write(group + "/cpuset.cpus", cpus), std::nullopt);
    const std::string partition = group + "/cpuset.cpus.partition";
    // Undone by itself, as the kernel takes its time to give back the CPUs of a removed group.
    tuner.change(Command::write(partition, "isolated"), Command::write(partition, "member"),
                 [](const std::string&) {
                     return "With cgroup v2, an isolated partition needs Linux 6.1 or later.";
                 });
    // The write succeeds even where the partition is invalid.
    tuner.expect({"shield.partition",
                  [&device, partition] { return device.read(partition).value_or("gone"); },
                  "isolated"});
    expectCpus(tuner, group + "/cpuset.cpus.effective", cpus);
}

void shieldLegacy(Tuner& tuner, const Hierarchy& hierarchy, const std::string& group,
                  const std::string& cpus) {
    Device& device = tuner.device();
    std::set<int> rest = parseCpuList(device.read(hierarchy.path + "/cpuset.cpus").value_or(""));
    std::erase_if(rest,
                  [shielded = parseCpuList(cpus)](int cpu) { return shielded.contains(cpu); });
    if (rest.empty()) {
        device.fail(
            fmt::format("a shield of CPUs {} would leave none for the rest of the system.", cpus));
    }
    const std::string others = group + "-others";
    const std::string memory = device.read(hierarchy.path + "/cpuset.mems").value_or("0");
    for (const auto& [path, list] :
         {std::pair(group, cpus), std::pair(others, fmt::format("{}", fmt::join(rest, ",")))}) {
        makeGroup(tuner, hierarchy, path);
        tuner.change(Command::write(path + "/cpuset.cpus", list), std::nullopt);
        tuner.change(Command::write(path + "/cpuset.mems", memory), std::nullopt);
    }
    tuner.change(Command::write(group + "/cpuset.sched_load_balance", "0"), std::nullopt);
    tuner.write("shield.load_balance", hierarchy.path + "/cpuset.sched_load_balance", "0");
    // The kernel's per-CPU threads refuse to move, which is as it should be.
    tuner.change(
        Command(
            script(
                R"(for task in $(cat "$1/tasks"); do echo "$task" > "$2/tasks"; done 2>/dev/null; true)",
                {hierarchy.path, others}),
            fmt::format("for task in $(cat {}/tasks); do echo $task > {}/tasks; done",
                        shellText({hierarchy.path}), shellText({others}))),
        std::nullopt);
    expectCpus(tuner, group + "/cpuset.effective_cpus", cpus);
}

} // namespace

std::string shieldCpus(Tuner& tuner, const std::string& cpus) {
    const Hierarchy hierarchy = findCpusets(tuner.device());
    const std::string group = hierarchy.path + "/taktlab";
    (hierarchy.unified ? shieldUnified : shieldLegacy)(tuner, hierarchy, group, cpus);
    return group + "/cgroup.procs";
}

void holdCpuLatency(Tuner& tuner, Nanos latency) {
    Device& device = tuner.device();
    if (device.attempt({"ls", "/dev/cpu_dma_latency"}).status != 0) {
        tuner.expect(
            {"cpu_latency_us", [] { return std::string("the kernel has no idle states"); }});
        return;
    }
    const Words hold{"cpu-latency", "--hold", fmt::format("{}ns", latency)};
    if (const auto holder = tuner.keepRunning(Device::probeCommand(hold))) {
        const Clock::time_point deadline = Clock::now() + device.patience();
        // It prints once its request is in force.
        for (CommandResult said; said.out.empty() && Clock::now() < deadline;) {
            const News news = device.link().take(*holder);
            said = {news.status.value_or(0), news.out, said.err + news.err};
            if (news.status) {
                device.fail(Device::describeFailure(Device::probeCommand(hold), said));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }
    const auto read = [&device] {
        return afterLabel(device.attempt(device.probe({"cpu-latency"})).out, "cpu_latency_us=")
            .value_or("unknown");
    };
    // Another program may be asking for less still.
    tuner.expect({"cpu_latency_us", read, std::to_string(latency / 1000),
                  [latency](const std::string& reading) {
                      return leadingNumber(reading).value_or(INT64_MAX) <= latency / 1000;
                  }});
}

Words governorFiles(Device& device) {
    return wordsOf(
        device.attempt(script("ls /sys/devices/system/cpu/cpufreq/policy*/scaling_governor")).out);
}

void setGovernor(Tuner& tuner, const std::string& governor) {
    const Words files = governorFiles(tuner.device());
    if (files.empty()) {
        tuner.device().fail(
            "its CPUs have no frequency governor. Take governor out of the tuning.");
    }
    for (const std::string& file : files) {
        const std::filesystem::path policy = std::filesystem::path(file).parent_path();
        const Words known =
            wordsOf(tuner.device().read(policy / "scaling_available_governors").value_or(governor));
        if (std::ranges::find(known, governor) == known.end()) {
            tuner.device().fail(
                fmt::format("it has no governor '{}', only {}.", governor, fmt::join(known, ", ")));
        }
        tuner.write("governor." + policy.filename().string(), file, governor);
    }
}

} // namespace takt::lab
