#include "tests/tsn/ptp_link.h"

#include "tests/capture/frames.h"

#include <algorithm>

namespace takt::test {
namespace {

enum Type {
    sync,
    delayRequest,
    peerRequest,
    peerResponse,
    followUp = 8,
    delayResponse,
    peerFollowUp,
    announce
};
enum End { master, slave };

struct Message {
    Type type = sync;
    End from = master;
    std::int64_t sequence = 0;
    /// Since today, on the sender's clock.
    std::optional<std::int64_t> timestamp;
    std::int64_t correction = 0;
    std::string rest;
};

class LinkWriter {
public:
    explicit LinkWriter(const PtpLink& link) : link_(link) {}

    void addSync(std::int64_t n, std::int64_t left) {
        const std::int64_t residence = link_.residence(n);
        const std::int64_t origin = left - residence + link_.error(n);
        send(left, link_.twoStep ? Message{sync, master, n}
                                 : Message{sync, master, n, origin, residence});
        if (link_.twoStep && n != link_.unfollowed) {
            send(left + 50'000, {followUp, master, n, origin, residence});
        }
    }

    void addAnnounce(std::int64_t n, std::int64_t left) {
        const std::int64_t grandmaster = n >= link_.succession.value_or(n + 1) ? 0xB : 0xA;
        send(left, {announce,
                    master,
                    n,
                    {},
                    0,
                    big(37, 2) + zeros(1) + big(128, 1) + zeros(4) + big(128, 1) +
                        big(grandmaster, 8) + zeros(3)});
    }

    void addPeerExchange(End asker, std::int64_t n, std::int64_t left) {
        constexpr std::int64_t turnaround = 5 * millisecond;
        const End responder = asker == master ? slave : master;
        const std::int64_t ahead = responder == slave ? PtpLink::slaveAhead : 0;
        const std::int64_t arrived = left + wholeDelay;
        send(left, {peerRequest, asker, n, {}, 0, zeros(10)});
        if (!link_.twoStep) {
            send(arrived + turnaround, {peerResponse, responder, n, {}, turnaround, portOf(asker)});
            return;
        }
        send(arrived + turnaround, {peerResponse, responder, n, arrived + ahead, 0, portOf(asker)});
        send(arrived + turnaround + 50'000,
             {peerFollowUp, responder, n, arrived + turnaround + ahead, 0, portOf(asker)});
    }

    void addDelayExchange(std::int64_t n, std::int64_t left) {
        send(left, {delayRequest, slave, n});
        send(left + 100'000, {delayResponse, master, n, left + wholeDelay, 0, portOf(slave)});
    }

    Records records;

private:
    static constexpr std::int64_t wholeDelay = PtpLink::masterDelay + PtpLink::slaveDelay;

    std::string portOf(End end) const {
        return big(0x020000FFFE000000 + (end == master ? link_.masterNumber : 2), 8) + big(1, 2);
    }

    void send(std::int64_t left, const Message& message) {
        const bool saysTwoStep =
            link_.twoStep && (message.type == sync || message.type == peerResponse);
        const std::int64_t time = message.timestamp ? today + *message.timestamp : 0;
        const std::string bytes =
            big(message.type, 1) + big(2, 1) + big(44 + std::ssize(message.rest), 2) +
            big(link_.domain, 1) + zeros(1) + big(saysTwoStep ? 0x200 : 0, 2) +
            big(message.correction << 16, 8) + zeros(4) + portOf(message.from) +
            big(message.sequence, 2) + zeros(1) + big(-3, 1) + big(time / second, 6) +
            big(time % second, 4) + message.rest;
        const std::string addresses =
            big(0x011B19000000, 6) + big(0x020000000001 + message.from, 6);
        const std::string frame = link_.overUdp
                                      ? addresses + big(0x0800, 2) +
                                            ipv4(udp(message.type < followUp ? 319 : 320, bytes),
                                                 {.from = 1 + message.from, .to = 129})
                                      : addresses + big(0x88F7, 2) + bytes;
        records.push_back({PtpLink::tapTime(left + (message.from == master ? PtpLink::masterDelay
                                                                           : PtpLink::slaveDelay)),
                           padded(frame), message.from});
    }

    const PtpLink& link_;
};

} // namespace

std::int64_t PtpLink::tapTime(std::int64_t sinceToday) {
    return today - 86'400 * second + 123'456'789 + sinceToday +
           (sinceToday * tapPpm + 500'000) / 1'000'000;
}

Records PtpLink::records() const {
    LinkWriter writer(*this);
    for (std::int64_t n = firstSync; n < syncs; ++n) {
        // Late in a cycle of 1 ms.
        const std::int64_t start = n * syncInterval + 800'000;
        writer.addSync(n, start);
        writer.addAnnounce(n, start + 10 * millisecond);
        if (peerDelay) {
            writer.addPeerExchange(slave, n, start + 20 * millisecond);
            writer.addPeerExchange(master, n, start + 40 * millisecond);
        } else {
            writer.addDelayExchange(n, start + 20 * millisecond);
        }
    }
    return writer.records;
}

std::string tapFile(Records& records) {
    std::ranges::stable_sort(records, {}, &Record::time);
    return pcapngSection(records, {{}, {}});
}

} // namespace takt::test
