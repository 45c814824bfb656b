#include "core/lab/run/running_probe.h"

#include <fmt/format.h>

namespace takt::lab {
namespace {

constexpr std::chrono::seconds usualDelay(2);
// The guard kills a child after six.
constexpr std::chrono::seconds longestStop(8);

/// The probe's advice is for someone who runs it by hand.
std::string inPlansWords(std::string message) {
    for (const std::string kind : {"software", "none"}) {
        if (const std::size_t at = message.find("--stamps " + kind); at != std::string::npos) {
            message.replace(at, kind.size() + sizeof "--stamps",
                            fmt::format(R"(set the plan's stamps to "{}")", kind));
        }
    }
    const bool vlan = message.find("egress-qos-map") != std::string::npos;
    return vlan ? message + " The plan can do that for you, with vlan and its egress in the tuning."
                : message;
}

} // namespace

RunningProbe::RunningProbe(Device& device, const Words& command)
    : device_(&device), child_(device.link().ask(TAKT_ASK_START, command)),
      longestSilence_(device.patience()) {}

void RunningProbe::poll() {
    if (ended_) {
        return;
    }
    const News news = device_->link().take(child_);
    const bool wasReady = recording.ready;
    try {
        recording.feed({reinterpret_cast<const std::uint8_t*>(news.out.data()), news.out.size()});
    } catch (const BrokenFile& broken) {
        ended_ = true;
        device_->fail(fmt::format("the probe's output {}.", broken.what()));
    }
    errors_ += news.err;
    ended_ = news.status.has_value();
    if (ended_ && !recording.ready) {
        device_->fail(inPlansWords(afterLabel(errors_, "takt-probe:")
                                       .value_or(fmt::format("the probe ended with status {}. {}",
                                                             *news.status, squeezed(errors_)))));
    }
    if (recording.ready && !wasReady) {
        longestSilence_.reset();
    }
    if (!news.out.empty()) {
        lastHeard_ = Clock::now();
    } else if (longestSilence_ && !ended_ && Clock::now() - lastHeard_ > *longestSilence_) {
        device_->link().lose("it stopped answering");
    }
}

void RunningProbe::expectNewsEvery(Nanos interval) {
    lastHeard_ = Clock::now();
    longestSilence_ = std::chrono::nanoseconds(interval + device_->plan().lease) + usualDelay;
}

KeyValues RunningProbe::ownSettings(const Run& run) const {
    KeyValues settings = recording.hello;
    std::erase_if(settings, [&](const auto& entry) {
        return run.settings.value(device_->name(), entry.first) || entry.first == "kernel_build" ||
               entry.first == "format";
    });
    return settings;
}

void RunningProbe::start() {
    order("\n");
}

void RunningProbe::order(const std::string& lines) {
    device_->link().tell(TAKT_ASK_INPUT, child_, lines);
}

void RunningProbe::stop() {
    device_->link().tell(TAKT_ASK_STOP, child_);
    expectNewsEvery(std::chrono::nanoseconds(longestStop).count());
}

} // namespace takt::lab
