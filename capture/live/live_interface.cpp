#include "capture/live/live_interface.h"

#include "core/model/error.h"

#include <fmt/ranges.h>
#include <net/if.h>
#include <pcap/pcap.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <filesystem>

namespace takt {
namespace {

constexpr int bufferBytes = 64 << 20;
constexpr int momentMs = 50;

/// No more than that, as the kernel's buffer gives each frame the room of the longest.
int longestFrameOn(const std::string& name) {
    constexpr int usualMtu = 1500;
    constexpr int jumboMtu = 9216;
    // The header, tags, the FCS, and a tap's prefix or trailer.
    constexpr int aroundBytes = 256;
    ifreq request{};
    name.copy(request.ifr_name, sizeof request.ifr_name - 1);
    const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const int mtu = fd >= 0 && ioctl(fd, SIOCGIFMTU, &request) == 0 ? request.ifr_mtu : usualMtu;
    if (fd >= 0) {
        close(fd);
    }
    // Loopback's 65,536 is no frame's length on any wire.
    return (mtu >= 65536 ? usualMtu : std::clamp(mtu, usualMtu, jumboMtu)) + aroundBytes;
}

} // namespace

LiveInterface::LiveInterface(const std::string& name, bool hardwareTimestamps, Keep keep)
    : name_(name), pcap_(nullptr, pcap_close) {
    if (if_nametoindex(name.c_str()) == 0) {
        throw InputError(fmt::format("This machine has no interface '{}'. It has {}.", name,
                                     fmt::join(names(), ", ")));
    }
    std::array<char, PCAP_ERRBUF_SIZE> error{};
    pcap_.reset(pcap_create(name.c_str(), error.data()));
    if (!pcap_) {
        throw SystemError(fmt::format("Cannot capture on {}: {}.", name, error.data()));
    }
    pcap_set_snaplen(pcap_.get(), keep == Keep::heads ? liveSnapBytes : longestFrameOn(name));
    pcap_set_promisc(pcap_.get(), 1);
    pcap_set_buffer_size(pcap_.get(), keep == Keep::heads ? bufferBytes : 2 * bufferBytes);
    // Otherwise the last frames of a run would still be in the kernel when it ends.
    pcap_set_immediate_mode(pcap_.get(), 1);
    pcap_set_tstamp_precision(pcap_.get(), PCAP_TSTAMP_PRECISION_NANO);
    if (hardwareTimestamps) {
        timestamping_.emplace(name);
    }
    int status =
        hardwareTimestamps ? pcap_set_tstamp_type(pcap_.get(), PCAP_TSTAMP_ADAPTER_UNSYNCED) : 0;
    status = status != 0 ? status : pcap_activate(pcap_.get());
    if (status == PCAP_WARNING_TSTAMP_TYPE_NOTSUP || status == PCAP_ERROR_CANTSET_TSTAMP_TYPE) {
        throw SystemError(
            fmt::format("{0} cannot timestamp every frame in hardware (see `ethtool -T "
                        "{0}`). Ask for software timestamps instead.",
                        name));
    }
    if (status == PCAP_ERROR_PERM_DENIED || status == PCAP_ERROR_PROMISC_PERM_DENIED) {
        throw SystemError(fmt::format(
            "You may not capture on {}. `sudo setcap cap_net_raw{}=ep {}` allows it, for everyone "
            "who can run that: see \"Live capture without root\" in docs/install.md, which an "
            "install has under share/doc/taktlab.",
            name, hardwareTimestamps ? ",cap_net_admin" : "",
            std::filesystem::read_symlink("/proc/self/exe").string()));
    }
    if (status < 0 || pcap_setnonblock(pcap_.get(), 1, error.data()) != 0) {
        throw SystemError(fmt::format("Cannot capture on {}: {} {}.", name,
                                      pcap_statustostr(status), pcap_geterr(pcap_.get())));
    }
    if (hardwareTimestamps) {
        // What this machine sends would come with the time of its own clock.
        pcap_setdirection(pcap_.get(), PCAP_D_IN);
    }
    linkType_ = static_cast<std::uint16_t>(pcap_datalink(pcap_.get()));
}

bool LiveInterface::next(Frame& frame) {
    pcap_pkthdr* header = nullptr;
    const u_char* data = nullptr;
    const int result = pcap_next_ex(pcap_.get(), &header, &data);
    if (result < 0) {
        throw SystemError(
            fmt::format("The capture on {} failed: {}.", name_, pcap_geterr(pcap_.get())));
    }
    if (result == 0 && timestamping_) {
        timestamping_->watch();
    }
    if (result == 1) {
        frame = {usableTime(Int128{header->ts.tv_sec} * nanosPerSecond + header->ts.tv_usec), 0,
                 linkType_, Bytes(data, header->caplen), header->len};
    }
    return result == 1;
}

void LiveInterface::wait() const {
    pollfd watched{pcap_get_selectable_fd(pcap_.get()), POLLIN, 0};
    poll(&watched, 1, momentMs);
}

std::int64_t LiveInterface::drops() const {
    pcap_stat counts{};
    if (pcap_stats(pcap_.get(), &counts) != 0) {
        throw SystemError(
            fmt::format("The capture on {} failed: {}.", name_, pcap_geterr(pcap_.get())));
    }
    return std::int64_t{counts.ps_drop} + counts.ps_ifdrop;
}

std::vector<std::string> LiveInterface::names() {
    std::vector<std::string> all;
    struct if_nameindex* list = if_nameindex();
    for (const struct if_nameindex* each = list; each != nullptr && each->if_name != nullptr;
         ++each) {
        all.emplace_back(each->if_name);
    }
    if (list != nullptr) {
        if_freenameindex(list);
    }
    return all;
}

} // namespace takt
