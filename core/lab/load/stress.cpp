#include "core/lab/load/stress.h"

#include "core/lab/device/proc_files.h"
#include "core/lab/load/load_process.h"

namespace takt::lab {
namespace {

// Neither program says when its workers are at work, and a bad option ends both well within this.
constexpr std::chrono::seconds settling(1);

class Stress final : public Load {
public:
    Stress(Device& device, const StressPlan& plan, std::string key)
        : command_(stressCommand(plan)), key_(std::move(key)), process_(device, command_) {}

    void poll() override { process_.poll(); }
    bool running() const override { return process_.age() >= settling; }

    void begin(RunData& data) override {
        data.run.settings.set(key_, "", shellText(command_));
        before_ = readTicks();
    }

    void end(Run& run) override {
        const std::string after = readTicks();
        poll();
        run.settings.setIncidental(key_, "achieved", busyShares(before_, after));
    }

private:
    std::string readTicks() { return process_.device().read("/proc/stat").value_or(""); }

    Words command_;
    std::string key_;
    LoadProcess process_;
    std::string before_;
};

} // namespace

Words stressCommand(const StressPlan& plan) {
    return Words{plan.program} + plan.options;
}

std::unique_ptr<Load> startStress(Device& device, const StressPlan& plan, const std::string& key) {
    return std::make_unique<Stress>(device, plan, key);
}

} // namespace takt::lab
