#pragma once

#include <set>
#include <sstream>
#include <string>

namespace takt::lab {

/// The CPUs of a list as the kernel writes it: "0,2-3".
inline std::set<int> parseCpuList(const std::string& text) {
    constexpr int mostCpus = 10'000;
    std::set<int> cpus;
    std::istringstream list(text);
    for (int first = 0; list >> first; list.ignore()) {
        int last = first;
        if (list.peek() == '-') {
            list.ignore() >> last;
        }
        for (int cpu = std::max(first, 0); cpu <= std::min(last, mostCpus); ++cpu) {
            cpus.insert(cpu);
        }
    }
    return cpus;
}

} // namespace takt::lab
