#include "tests/probes/support/network.h"

#include "tests/probes/support/probe.h"
#include "tests/probes/support/system.h"

#include <arpa/inet.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <unistd.h>

#include <system_error>

namespace takt::test {
namespace {

template <typename Address>
int bindSocket(int family, int type, Address& address) {
    const int fd = socket(family, type | SOCK_CLOEXEC, 0);
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t length = sizeof address;
    if (fd < 0 || bind(fd, generic, length) != 0 || getsockname(fd, generic, &length) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot bind the receiver");
    }
    return fd;
}

} // namespace

bool enterPrivateNetwork() {
    // Tried in a child first: Ubuntu grants the namespace, but may deny every right within it.
    if (runProgram("unshare", {"-Urn", "ip", "link", "set", "lo", "up"}).status != 0) {
        return false;
    }
    const std::string user = std::to_string(getuid());
    const std::string group = std::to_string(getgid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) {
        throw std::system_error(errno, std::generic_category(), "unshare");
    }
    writeFile("/proc/self/setgroups", "deny");
    writeFile("/proc/self/uid_map", "0 " + user + " 1");
    writeFile("/proc/self/gid_map", "0 " + group + " 1");
    ip({"link", "set", "lo", "up"});
    return true;
}

void ip(const std::vector<std::string>& words) {
    const Finished finished = runProgram("ip", words);
    if (finished.status != 0) {
        throw std::runtime_error("ip: " + finished.err);
    }
}

void makeVethPair() {
    ip({"link", "add", "v0", "address", "02:00:00:00:00:01", "type", "veth", "peer", "name", "v1"});
    ip({"address", "add", "192.0.2.1/24", "dev", "v0"});
    ip({"link", "set", "v1", "up"});
    ip({"link", "set", "v0", "up"});
    waitUntil([] {
        return runProgram("ip", {"link", "show", "v0"}).out.find("state UP") != std::string::npos;
    });
}

Receiver Receiver::udp(int family) {
    if (family == AF_INET6) {
        sockaddr_in6 address{.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
        const int fd = bindSocket(family, SOCK_DGRAM, address);
        return {fd, "[::1]:" + std::to_string(ntohs(address.sin6_port))};
    }
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = bindSocket(family, SOCK_DGRAM, address);
    return {fd, "127.0.0.1:" + std::to_string(ntohs(address.sin_port))};
}

Receiver Receiver::ethernet(const std::string& interface) {
    sockaddr_ll address{.sll_family = AF_PACKET,
                        .sll_protocol = htons(ETH_P_ALL),
                        .sll_ifindex = static_cast<int>(if_nametoindex(interface.c_str()))};
    return {bindSocket(AF_PACKET, SOCK_RAW, address), interface};
}

Receiver::~Receiver() {
    close(fd_);
}

std::string Receiver::next() const {
    std::string bytes(65536, '\0');
    const ssize_t length = readable(fd_, 30'000) ? recv(fd_, bytes.data(), bytes.size(), 0) : -1;
    if (length < 0) {
        throw std::runtime_error("nothing came to " + address_);
    }
    bytes.resize(static_cast<std::size_t>(length));
    return bytes;
}

bool Receiver::hasMore() const {
    return readable(fd_, 0);
}

} // namespace takt::test
