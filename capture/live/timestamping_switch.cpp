#include "capture/live/timestamping_switch.h"

#include "core/model/error.h"

#include <fmt/core.h>
#include <linux/net_tstamp.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace takt {
namespace {

constexpr std::chrono::milliseconds lookInterval(100);

bool exchange(const std::string& interface, unsigned long command, hwtstamp_config& config) {
    ifreq request{};
    interface.copy(request.ifr_name, sizeof request.ifr_name - 1);
    request.ifr_data = reinterpret_cast<char*>(&config);
    const int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool done = fd >= 0 && ioctl(fd, command, &request) == 0;
    if (fd >= 0) {
        close(fd);
    }
    return done;
}

std::optional<std::pair<int, int>> read(const std::string& interface) {
    hwtstamp_config config{};
    return exchange(interface, SIOCGHWTSTAMP, config)
               ? std::optional(std::pair(config.tx_type, config.rx_filter))
               : std::nullopt;
}

bool timestampsAllReceived(const std::pair<int, int>& setting) {
    return setting.second == HWTSTAMP_FILTER_ALL;
}

} // namespace

TimestampingSwitch::TimestampingSwitch(std::string interface)
    : interface_(std::move(interface)), found_(read(interface_)) {}

TimestampingSwitch::~TimestampingSwitch() {
    // Whoever has narrowed it since needs it as it now is.
    if (const auto now = read(interface_);
        found_ && now != found_ && now && timestampsAllReceived(*now)) {
        hwtstamp_config config{.flags = 0, .tx_type = found_->first, .rx_filter = found_->second};
        exchange(interface_, SIOCSHWTSTAMP, config);
    }
}

void TimestampingSwitch::watch() {
    const auto time = std::chrono::steady_clock::now();
    if (time < nextLook_) {
        return;
    }
    nextLook_ = time + lookInterval;
    if (const auto now = read(interface_); now && !timestampsAllReceived(*now)) {
        throw SystemError(fmt::format(
            "{} no longer timestamps every frame in hardware, so the last frames may have the time "
            "of another clock. Something changed that, as ptp4l does when it starts.",
            interface_));
    }
}

} // namespace takt
