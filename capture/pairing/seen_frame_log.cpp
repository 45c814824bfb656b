#include "capture/pairing/seen_frame_log.h"

#include "capture/protocols/services.h"
#include "capture/streams/stream_collector.h"

namespace takt {
namespace {

/// What a slice of 64 bytes leaves of a tagged UDP payload.
constexpr std::size_t headBytes = 18;
/// Before the checksum, which a sender's own capture may have wrong.
constexpr std::size_t steadyTcpBytes = 16;
constexpr std::size_t mostPoints = 1024;
constexpr std::size_t mostPointsInAll = 2 * StreamCollector::maxFlows;

template <typename Value>
Bytes bytesOf(const Value& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof value};
}

/// Without what a switch or a router changes.
std::uint64_t identityOf(const FlowKey& key) {
    FlowKey steady{key.addresses, key.protocol, key.identity};
    steady.addresses.vlans = {};
    if (steady.addresses.depth != Addresses::Depth::ethernet) {
        steady.addresses.sourceMac = steady.addresses.destinationMac = {};
    }
    return hashOf(bytesOf(steady));
}

SeenFrame seenFrameOf(const Packet& packet, Nanos time) {
    Bytes content = packet.payload;
    if (packet.addresses.ipProtocol == ip_protocol::tcp) {
        content = content.first(std::min(content.size(), steadyTcpBytes));
    }
    // A sender's own capture lacks the padding.
    const auto unpadded = [](Bytes bytes) {
        while (!bytes.empty() && bytes.back() == 0) {
            bytes = bytes.first(bytes.size() - 1);
        }
        return bytes;
    };
    return {time, 0, hashOf(unpadded(content), packet.ipId),
            hashOf(unpadded(content.first(std::min(content.size(), headBytes))), packet.ipId)};
}

/// A message's fragments share its number, so they are paired by their content.
std::int64_t numberOf(const Protocol* protocol, const Reading& reading) {
    if (reading.role != Reading::Role::none) {
        return reading.tag;
    }
    return protocol != nullptr && protocol->extra == Protocol::Extra::fragment &&
                   reading.extra != missing
               ? missing
               : reading.sequence;
}

} // namespace

void SeenFrameLog::noteNumber(Trail& trail, const Protocol* protocol, std::int64_t number) const {
    if (protocol == nullptr || number == missing) {
        trail.numbered = false;
    } else if (protocol->counting == Protocol::Counting::samples) {
        trail.modulus = std::max(trail.modulus.value_or(0), number + 1);
    } else {
        trail.modulus = protocol == &userProtocol ? counter_->modulus() : protocol->modulus;
    }
}

Trail* SeenFrameLog::trailOf(std::uint64_t identity) {
    if (const auto found = index_.find(identity); found != index_.end()) {
        return found->second;
    }
    return trails_.size() < StreamCollector::maxFlows && points_ < mostPointsInAll
               ? index_[identity] = &trails_.emplace_back()
               : nullptr;
}

Viewpoint* SeenFrameLog::pointOf(Trail& trail, int file, const FlowKey& key, const Packet& packet,
                                 const Reading& reading) {
    const auto found = std::ranges::find_if(trail.points, [&](const Viewpoint& each) {
        return each.file == file && std::memcmp(&each.stream.key, &key, sizeof key) == 0;
    });
    if (found != trail.points.end() || trail.points.size() == mostPoints ||
        points_ == mostPointsInAll) {
        return found != trail.points.end() ? &*found : nullptr;
    }
    ++points_;
    const Description description = key.protocol != nullptr
                                        ? key.protocol->describe(packet, reading)
                                        : describeByAddresses(key.addresses);
    return &trail.points.emplace_back(
        Viewpoint{file, {description, key}, reading.role == Reading::Role::reply});
}

void SeenFrameLog::noteGuess(const FlowKey& key, const Packet& packet, const Frame& frame,
                             const Protocol& protocol, const Reading& reading) {
    Trail* trail = trailOf(identityOf(key));
    Viewpoint* point = trail != nullptr ? pointOf(*trail, 0, key, packet, {}) : nullptr;
    if (point != nullptr && point->frames.size() < chunkRows) {
        if (!point->guesses) {
            point->guesses = std::make_unique<Flow>(key, Description(), std::nullopt);
        }
        point->guesses->add(frame, missing, &protocol, reading);
    }
}

void Viewpoint::settleRole() {
    if (const std::unique_ptr<Flow> flow = std::move(guesses)) {
        for (const Stream& proven : flow->finish()) {
            const auto most = static_cast<std::int64_t>(std::min(frames.size(), chunkRows) / 2);
            stream.role =
                proven.role && proven.track->rowCount() > most ? proven.role : stream.role;
        }
    }
}

void SeenFrameLog::add(int file, const Frame& ethernetFrame) {
    if (ethernetFrame.time == missing) {
        return;
    }

    const Packet packet = dissect(ethernetFrame);
    FlowKey key = flowKeyOf(ethernetFrame, packet);
    // A bridge may add or remove an R-TAG, so its number is no mark.
    Packet untagged = packet;
    untagged.redundancy = Redundancy::none;
    Reading reading;
    if (const auto value = counter_ ? counter_->valueIn(packet) : std::nullopt) {
        key.protocol = &userProtocol;
        reading.sequence = *value;
    } else if (const Protocol* protocol = readProtocol(untagged, reading);
               protocol != nullptr && !protocol->isGuess) {
        key.protocol = protocol;
        if (protocol->follow != nullptr) {
            std::unique_ptr<Follower>& follower = followers_[protocol];
            follower = follower ? std::move(follower) : protocol->follow();
            follower->correct(packet, reading);
        }
    } else {
        if (protocol != nullptr && file == 0) {
            noteGuess(key, packet, ethernetFrame, *protocol, reading);
        }
        reading = {};
    }

    const SeenFrame seenFrame = seenFrameOf(packet, ethernetFrame.time);
    std::optional<bool> isSecond;
    for (;; key.protocol->readNext(packet, reading)) {
        key.identity = reading.identity;
        addMessage(file, key, packet, reading, seenFrame, isSecond);
        if (key.protocol == nullptr || reading.nextAt == 0) {
            return;
        }
    }
}

/// `isSecond` is set by a frame's first message, as one number stands for them all.
void SeenFrameLog::addMessage(int file, const FlowKey& key, const Packet& packet,
                              const Reading& reading, SeenFrame seenFrame,
                              std::optional<bool>& isSecond) {
    const std::int64_t number = numberOf(key.protocol, reading);
    seenFrame.number = static_cast<std::uint64_t>(number);
    const auto note = [&](std::uint64_t identity, bool conversation) {
        Trail* trail = trailOf(identity);
        Viewpoint* point = trail != nullptr ? pointOf(*trail, file, key, packet, reading) : nullptr;
        if (point == nullptr) {
            ++leftOut_;
            return;
        }
        if (packet.redundancy != Redundancy::none && !isSecond) {
            isSecond = copies_.isSecond(packet, seenFrame.time, point);
        }
        // Pairing needs a frame at every point.
        if (isSecond == true && !point->frames.empty()) {
            return;
        }
        trail->isConversation = conversation;
        trail->reusesNumbers = reading.sequence == missing;
        trail->sliced = trail->sliced || !packet.isWhole();
        noteNumber(*trail, key.protocol, number);
        point->frames.add(seenFrame);
    };
    note(identityOf(key), false);
    if (reading.role != Reading::Role::none && conversations_ && key.protocol != nullptr) {
        note(hashOf(bytesOf(key.protocol->id), reading.conversation), true);
    }
}

} // namespace takt
