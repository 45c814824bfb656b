#include "core/lab/load/stress.h"

#include "core/lab/load/load_process.h"
#include "core/model/units.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace takt::lab {
namespace {

// Neither program says when its workers are at work, and a bad option ends both well within this.
constexpr std::chrono::seconds settling(1);
constexpr std::size_t mostCpusListed = 16;

struct CpuTicks {
    std::string name;
    std::int64_t busy = 0;
    std::int64_t all = 0;
};

/// The whole machine first, then each CPU.
std::vector<CpuTicks> readTicks(Device& device) {
    // user, nice, system, idle, iowait, irq, softirq, steal; the rest are counted in those.
    constexpr std::size_t fields = 8;
    constexpr std::size_t idle = 4;
    constexpr std::size_t waitingForIo = 5;
    std::vector<CpuTicks> cpus;
    for (const std::string& line : linesOf(device.read("/proc/stat").value_or(""))) {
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

class Stress final : public Load {
public:
    Stress(Device& device, const StressPlan& plan, std::string key)
        : command_(stressCommand(plan)), key_(std::move(key)), process_(device, command_) {}

    void poll() override { process_.poll(); }
    bool running() const override { return process_.age() >= settling; }

    void begin(RunData& data) override {
        data.run.setup[key_] = shellText(command_);
        before_ = readTicks(process_.device());
    }

    void end(Run& run) override {
        const std::vector<CpuTicks> after = readTicks(process_.device());
        poll();
        std::vector<std::string> shares;
        for (std::size_t cpu = 0; cpu < after.size() && after.size() == before_.size(); ++cpu) {
            if (const std::int64_t all = after[cpu].all - before_[cpu].all; all > 0) {
                shares.push_back(fmt::format("{} {} %", cpu == 0 ? "CPUs busy" : after[cpu].name,
                                             100 * (after[cpu].busy - before_[cpu].busy) / all));
            }
        }
        shares.resize(shares.size() > mostCpusListed + 1 ? 1 : shares.size());
        run.setup[key_ + ".achieved"] =
            shares.empty() ? "unknown" : fmt::format("{}", fmt::join(shares, ", "));
    }

private:
    Words command_;
    std::string key_;
    LoadProcess process_;
    std::vector<CpuTicks> before_;
};

} // namespace

Words stressCommand(const StressPlan& plan) {
    return Words{plan.program} + plan.options;
}

std::unique_ptr<Load> startStress(Device& device, const StressPlan& plan, const std::string& key) {
    return std::make_unique<Stress>(device, plan, key);
}

} // namespace takt::lab
