// What returning frames say: working counters, status codes and the distributed clock.
#include "capture/protocols/ethercat_clock.h"
#include "capture/protocols/ethercat_datagrams.h"

#include <set>

namespace takt::ethercat {
namespace {

constexpr std::uint16_t statusCodeRegister = 0x0134;
constexpr std::uint16_t systemTimeRegister = 0x0910;
constexpr std::uint16_t delayRegister = 0x0928;
constexpr std::uint16_t sync0StartRegister = 0x0990;
constexpr std::uint16_t sync0CycleRegister = 0x09A0;
constexpr std::size_t mostMasters = 64;

/// A datagram of registers that some slave has answered.
struct Access {
    std::uint8_t command = 0;
    std::uint16_t slave = 0;
    std::uint16_t firstRegister = 0;
    Bytes content;

    /// What it has from that register on.
    Bytes from(std::uint16_t wanted) const {
        const auto offset = static_cast<std::size_t>(wanted - firstRegister);
        return offset < content.size() ? content.subspan(offset) : Bytes();
    }
    /// By its configured address, or `missing`.
    std::int64_t addressedSlave() const { return countsPositions(command) ? missing : slave; }
    bool reads() const { return command == 1 || command == 4 || command == 7; }
    /// Not by position, which does not tell the slave once it has returned.
    bool writes() const { return command == 5 || command == 8; }
    bool distributes() const { return command == 13 || command == 14; }
};

class EthercatFollower final : public Follower {
public:
    /// A frame that no slave worked on has returned all the same, if its master's address differs.
    void correct(const Packet& packet, Reading& reading) override {
        Addresses::Mac master = packet.addresses.sourceMac;
        if ((master[0] & 2) == 0 && masters_.size() < mostMasters) {
            masters_.insert(master);
        } else if (master[0] ^= 2; masters_.contains(master)) {
            reading.role = Reading::Role::reply;
            reading.identity |= 1;
        }
    }

    void add(const SeenMessage& message, Findings& findings) override {
        const Bytes data = message.packet.payload;
        if (message.reading.role != Reading::Role::reply) {
            for (std::uint32_t at = message.isFirst() ? firstDatagramAt : 0; at != 0;
                 at = datagramAfter(data, at)) {
                if (Access{data[at]}.distributes()) {
                    clock_.noteSent();
                }
            }
            return;
        }
        if (isLogical(data[message.reading.at])) {
            followWorkingCounter(message, findings);
        }
        for (std::uint32_t at = message.isFirst() ? firstDatagramAt : 0; at != 0;
             at = datagramAfter(data, at)) {
            if (!isLogical(data[at]) && workingCounterOf(data, at) > 0) {
                const std::size_t start = at + datagramHeadBytes;
                take({data[at], loadLittle<std::uint16_t>(data, at + 2),
                      loadLittle<std::uint16_t>(data, at + 4),
                      data.subspan(start, workingCounterAt(data, at) - start)},
                     message, findings);
            }
        }
    }

    void finish(Findings& findings) override {
        for (const auto& [flow, first] : neverWorked_) {
            findings.reports.add(first);
        }
        clock_.finish(findings);
    }

private:
    void followWorkingCounter(const SeenMessage& message, Findings& findings) {
        cyclesBegan_ = true;
        workingCounters_.resize(std::max(workingCounters_.size(), message.flow + 1));
        std::optional<std::uint16_t>& latest = workingCounters_[message.flow];
        const std::optional<std::uint16_t> now =
            workingCounterOf(message.packet.payload, message.reading.at);
        if (latest && now && latest != now) {
            findings.reports.add(message.report(EventKind::workingCounter, *latest, *now));
        }
        if (!latest && now == 0) {
            neverWorked_[message.flow] = message.report(EventKind::workingCounter, missing, 0);
        } else if (latest == 0 && now > 0) {
            neverWorked_.erase(message.flow);
        }
        latest = now ? now : latest;
    }

    void take(const Access& access, const SeenMessage& message, Findings& findings) {
        const std::int64_t slave = access.addressedSlave();
        if (const Bytes code = access.from(statusCodeRegister);
            access.reads() && code.size() >= 2) {
            const std::uint16_t now = loadLittle<std::uint16_t>(code, 0);
            // Without an address, a zero may be another slave's.
            if (std::uint16_t& latest = statusCodes_[slave];
                now != latest && (now != 0 || slave != missing)) {
                Reported change = message.report(EventKind::statusCode, latest, now);
                change.subject = slave;
                findings.reports.add(change);
                latest = now;
            }
        }
        // Before the cycles, thousands of these only bring the clocks into step.
        if (const Bytes time = access.from(systemTimeRegister);
            access.distributes() && time.size() >= 4 && cyclesBegan_) {
            clock_.add(message, time);
        }
        if (!access.writes() || message.frame.time == missing) {
            return;
        }
        if (const Bytes start = access.from(sync0StartRegister); start.size() >= 4) {
            clock_.setStart(slave, start, message.frame.time);
        }
        if (const Bytes cycle = access.from(sync0CycleRegister); cycle.size() >= 4) {
            clock_.setCycle(slave, loadLittle<std::uint32_t>(cycle, 0));
        }
        if (const Bytes delay = access.from(delayRegister); delay.size() >= 4) {
            clock_.setDelay(slave, loadLittle<std::uint32_t>(delay, 0));
        }
    }

    std::set<Addresses::Mac> masters_;
    /// By flow.
    std::vector<std::optional<std::uint16_t>> workingCounters_;
    std::map<std::size_t, Reported> neverWorked_;
    std::map<std::int64_t, std::uint16_t> statusCodes_;
    bool cyclesBegan_ = false;
    DistributedClock clock_;
};

} // namespace
} // namespace takt::ethercat

namespace takt {

std::unique_ptr<Follower> followEthercat() {
    return std::make_unique<ethercat::EthercatFollower>();
}

} // namespace takt
