#pragma once

#include "tests/probes/support/probe.h"

#include <sys/socket.h>

namespace takt::test {

/// A probe's command in the background, recording to its standard output, and ready.
class ReadyProbe : public Background {
public:
    /// `prefix` is what to put before the program.
    ReadyProbe(const std::string& command, const Words& options, const Words& prefix = {});

    /// Waits for the end. Throws unless it has this status.
    Recording recording(int status = 0);
    /// SIGTERM first.
    Recording stop();
    /// Its figure for this name in the summary, such as "lost".
    std::string figure(const std::string& name) const;
};

/// The sources of the `replies` track, as inet_ntop writes IPv6 addresses.
Words replySources(const Recording& recording);

bool hasIpv6();

/// A UDP socket with which a test plays an echo, a client or a stranger.
class Peer {
public:
    /// Port 0 is any free one.
    explicit Peer(const std::string& ipv4, int port = 0);
    ~Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    struct Datagram {
        std::string bytes;
        std::string ipv4;
        int port = 0;
    };

    /// Waits for the next one, which names its source. Throws if none comes.
    Datagram next() const;
    /// To the address that it names.
    void send(const Datagram& datagram) const;
    bool hasMore() const;

private:
    int fd_;
};

} // namespace takt::test
