// Reads the text of a device's files under /proc and /sys.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace takt::lab {

/// The CPUs of a list as the kernel writes it: "0,2-3".
std::set<int> parseCpuList(const std::string& text);

struct Interrupt {
    std::string number;
    std::string name;
    /// How often it has fired, on all CPUs.
    std::int64_t count = 0;
};

/// Those of /proc/interrupts that have a number.
std::vector<Interrupt> parseInterrupts(const std::string& text);

struct Affinity {
    std::string irq;
    std::string cpus;
};

/// From lines such as "24/smp_affinity_list:0-3".
std::vector<Affinity> parseAffinities(const std::string& text);

struct Hierarchy {
    std::string path;
    /// cgroup v2, whose mount does not say whether it has cpusets.
    bool unified = false;
};

/// Those of /proc/mounts in which a shield might be made.
std::vector<Hierarchy> parseCpusetMounts(const std::string& text);

/// From /proc/stat at two times: "CPUs busy 50 %, cpu0 100 %, cpu1 0 %", or "unknown".
std::string busyShares(const std::string& earlier, const std::string& later);

} // namespace takt::lab
