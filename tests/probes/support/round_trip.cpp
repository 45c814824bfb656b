#include "tests/probes/support/round_trip.h"

#include "tests/probes/support/system.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace takt::test {
namespace {

sockaddr_in socketAddress(const std::string& ipv4, int port) {
    return {.sin_family = AF_INET,
            .sin_port = htons(static_cast<std::uint16_t>(port)),
            .sin_addr = {inet_addr(ipv4.c_str())}};
}

std::string addressText(int family, const void* address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(family, address, text.data(), text.size());
}

} // namespace

ReadyProbe::ReadyProbe(const std::string& command, const Words& options, const Words& prefix)
    : Background(prefix + Words{programPath("takt-probe"), command, "-o", "-"} + options) {
    awaitReady();
}

Recording ReadyProbe::recording(int status) {
    const Finished finished = finish();
    if (finished.status != status) {
        throw std::runtime_error("status " + std::to_string(finished.status) + ": " + finished.err);
    }
    return parseRecording(finished.out);
}

Recording ReadyProbe::stop() {
    signal(SIGTERM);
    return recording();
}

std::string ReadyProbe::figure(const std::string& name) const {
    const std::string summary = errorsSoFar();
    const std::size_t line = summary.find("\n  " + name + " ");
    if (line == std::string::npos) {
        throw std::runtime_error("no " + name + " in " + summary);
    }
    const std::size_t start = summary.find_first_not_of(' ', line + 3 + name.size());
    return summary.substr(start, summary.find('\n', start) - start);
}

Words replySources(const Recording& recording) {
    const Column& high = recording.column("replies", "address_high");
    const Column& low = recording.column("replies", "address_low");
    Words sources;
    for (std::size_t row = 0; row < high.size(); row++) {
        const std::array bytes{htobe64(static_cast<std::uint64_t>(high[row])),
                               htobe64(static_cast<std::uint64_t>(low[row]))};
        sources.push_back(addressText(AF_INET6, bytes.data()));
    }
    return sources;
}

bool hasIpv6() {
    return std::filesystem::exists("/proc/net/if_inet6");
}

Peer::Peer(const std::string& ipv4, int port) : fd_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address = socketAddress(ipv4, port);
    if (fd_ < 0 || bind(fd_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot bind the peer");
    }
}

Peer::~Peer() {
    close(fd_);
}

Peer::Datagram Peer::next() const {
    std::string bytes(65536, '\0');
    sockaddr_in source{};
    socklen_t sourceLength = sizeof source;
    const ssize_t length = readable(fd_, 30'000)
                               ? recvfrom(fd_, bytes.data(), bytes.size(), 0,
                                          reinterpret_cast<sockaddr*>(&source), &sourceLength)
                               : -1;
    if (length < 0) {
        throw std::runtime_error("nothing came to the peer");
    }
    bytes.resize(static_cast<std::size_t>(length));
    return {bytes, addressText(AF_INET, &source.sin_addr), ntohs(source.sin_port)};
}

void Peer::send(const Datagram& datagram) const {
    const sockaddr_in to = socketAddress(datagram.ipv4, datagram.port);
    if (sendto(fd_, datagram.bytes.data(), datagram.bytes.size(), 0,
               reinterpret_cast<const sockaddr*>(&to), sizeof to) < 0) {
        throw std::system_error(errno, std::generic_category(), "the peer cannot send");
    }
}

bool Peer::hasMore() const {
    return readable(fd_, 0);
}

} // namespace takt::test
