#pragma once

#include <sys/socket.h>

#include <string>
#include <vector>

namespace takt::test {

/// Moves this process, for the rest of its life, into a user and a network namespace of its own,
/// with loopback up. There it may make interfaces and raw sockets. False if the system forbids it.
bool enterPrivateNetwork();

inline constexpr const char* noPrivateNetwork = "this user may not make a network namespace";

/// Runs `ip` with these words. Throws if it fails.
void ip(const std::vector<std::string>& words);

/// In the private network: v0 (02:00:00:00:00:01, 192.0.2.1/24), linked to v1.
void makeVethPair();

class Receiver {
public:
    /// On a free port of the loopback address, for AF_INET or AF_INET6.
    static Receiver udp(int family = AF_INET);
    /// Every frame on the interface. Those that it sends still have their VLAN tags.
    static Receiver ethernet(const std::string& interface);

    ~Receiver();
    Receiver(const Receiver&) = delete;
    Receiver& operator=(const Receiver&) = delete;

    /// As --udp takes it.
    const std::string& address() const { return address_; }
    /// Waits for the next datagram or frame. Throws if none comes.
    std::string next() const;
    bool hasMore() const;

private:
    Receiver(int fd, std::string address) : fd_(fd), address_(std::move(address)) {}

    int fd_;
    std::string address_;
};

} // namespace takt::test
