#include "core/lab/doctor/inventory.h"

namespace takt::lab {

void takeInventory(Device& device, const Words& interfaces) {
    for (const char* command : {"uname -a", "grep PRETTY_NAME /etc/os-release", "cat /proc/cmdline",
                                "cat /sys/devices/system/cpu/online", "tc -V", "ethtool --version",
                                "ptp4l -v", "iperf3 --version", "cat /proc/interrupts"}) {
        device.attempt(wordsOf(command));
    }
    device.attempt(device.probe({"--version"}));
    for (const std::string& interface : interfaces) {
        for (const char* command :
             {"ethtool", "ethtool -i", "ethtool -T", "ethtool -l", "ethtool -c", "ethtool -k",
              "ethtool --show-eee", "ip -s -d link show dev", "tc -s qdisc show dev"}) {
            device.attempt(wordsOf(command) + Words{interface});
        }
        // The kernel's command line may name the interface too.
        device.attempt(script(R"(dmesg | grep -F -e "$1" | grep -v = | tail -n 40)", {interface}));
    }
}

} // namespace takt::lab
