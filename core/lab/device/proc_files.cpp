#include "core/lab/device/proc_files.h"

#include "core/lab/device/command.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace takt::lab {
namespace {

constexpr std::size_t mostCpusListed = 16;

struct CpuTicks {
    std::string name;
    Int128 busy = 0;
    Int128 all = 0;
};

/// The whole machine first, then each CPU.
std::vector<CpuTicks> parseTicks(const std::string& text) {
    // user, nice, system, idle, iowait, irq, softirq, steal; the rest are counted in those.
    constexpr std::size_t fields = 8;
    constexpr std::size_t idle = 4;
    constexpr std::size_t waitingForIo = 5;
    std::vector<CpuTicks> cpus;
    for (const std::string& line : linesOf(text)) {
        const Words words = wordsOf(line);
        if (!line.starts_with("cpu") || words.size() <= fields) {
            continue;
        }
        CpuTicks& cpu = cpus.emplace_back(CpuTicks{words[0]});
        for (std::size_t field = 1; field <= fields; ++field) {
            const std::int64_t ticks = wholeNumber(words[field]).value_or(0);
            cpu.all += ticks;
            cpu.busy += field == idle || field == waitingForIo ? 0 : ticks;
        }
    }
    return cpus;
}

} // namespace

std::set<int> parseCpuList(const std::string& text) {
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

std::vector<Interrupt> parseInterrupts(const std::string& text) {
    std::vector<Interrupt> all;
    for (const std::string& line : linesOf(text)) {
        if (const std::optional<std::int64_t> number = leadingNumber(line); number >= 0) {
            const Words words = wordsOf(line);
            Interrupt& irq = all.emplace_back(Interrupt{std::to_string(*number), words.back()});
            for (std::size_t cpu = 1; cpu < words.size() && wholeNumber(words[cpu]); ++cpu) {
                irq.count +=
                    std::clamp<std::int64_t>(wholeNumber(words[cpu]).value_or(0), 0, UINT32_MAX);
            }
        }
    }
    return all;
}

std::vector<Affinity> parseAffinities(const std::string& text) {
    std::vector<Affinity> all;
    for (const std::string& line : linesOf(text)) {
        if (const std::optional<std::int64_t> number = leadingNumber(line); number >= 0) {
            all.push_back({std::to_string(*number), line.substr(line.find(':') + 1)});
        }
    }
    return all;
}

std::vector<Hierarchy> parseCpusetMounts(const std::string& text) {
    std::vector<Hierarchy> all;
    for (const std::string& line : linesOf(text)) {
        Words mount = wordsOf(line);
        mount.resize(4);
        const auto has = [&](const char* option) {
            return mount[3].find(option) != std::string::npos;
        };
        if (mount[2] == "cgroup2" || (mount[2] == "cgroup" && has("cpuset") && !has("noprefix"))) {
            all.push_back({mount[1], mount[2] == "cgroup2"});
        }
    }
    return all;
}

std::string busyShares(const std::string& earlier, const std::string& later) {
    const std::vector<CpuTicks> before = parseTicks(earlier);
    const std::vector<CpuTicks> after = parseTicks(later);
    std::vector<std::string> shares;
    for (std::size_t cpu = 0; cpu < after.size() && after.size() == before.size(); ++cpu) {
        if (const Int128 all = after[cpu].all - before[cpu].all; all > 0) {
            // The kernel's count of iowait can go back.
            const Int128 busy = std::clamp<Int128>(after[cpu].busy - before[cpu].busy, 0, all);
            shares.push_back(fmt::format("{} {} %", cpu == 0 ? "CPUs busy" : after[cpu].name,
                                         static_cast<int>(100 * busy / all)));
        }
    }
    shares.resize(shares.size() > mostCpusListed + 1 ? 1 : shares.size());
    return shares.empty() ? "unknown" : fmt::format("{}", fmt::join(shares, ", "));
}

} // namespace takt::lab
