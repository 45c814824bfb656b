// DDS's discovery announces each writer with its topic, as a list of parameters.
#include "capture/protocols/follower.h"
#include "capture/protocols/rtps_submessages.h"
#include "core/model/text.h"

#include <map>
#include <utility>

namespace takt::rtps_topics {
namespace {

constexpr std::uint32_t publicationsWriter = 0x000003C2;
constexpr std::uint16_t endOfList = 0x0001;
constexpr std::uint16_t topicName = 0x0005;
constexpr std::uint16_t endpointGuid = 0x005A;
constexpr std::size_t mostTopics = 65536;
constexpr std::size_t longestTopic = 256;

/// `visit(id, value)`. Returns what follows the list, as far as it was captured.
template <typename Visit>
Bytes forEachParameter(Bytes list, std::endian order, Visit visit) {
    while (list.size() >= 4) {
        const auto id = load<std::uint16_t>(list, 0, order);
        const std::size_t length = id == endOfList ? 0 : load<std::uint16_t>(list, 2, order);
        if (list.size() < 4 + length) {
            break;
        }
        visit(id, list.subspan(4, length));
        list = list.subspan(4 + length);
        if (id == endOfList) {
            return list;
        }
    }
    return {};
}

/// Empty unless the submessage announces a writer.
Bytes announcementIn(Bytes sample) {
    constexpr std::uint8_t hasInlineQos = 0x02;
    constexpr std::uint8_t hasData = 0x04;
    if (sample[0] != rtps::dataKind || (sample[1] & hasData) == 0 ||
        loadBig<std::uint32_t>(sample, rtps::writerAt) != publicationsWriter) {
        return {};
    }
    const std::endian order = rtps::orderOf(sample);
    const Bytes rest = sample.subspan(std::min<std::size_t>(
        std::size_t{8} + load<std::uint16_t>(sample, 6, order), sample.size()));
    return (sample[1] & hasInlineQos) != 0
               ? forEachParameter(rest, order, [](std::uint16_t, Bytes) {})
               : rest;
}

class TopicFollower final : public Follower {
public:
    void add(const SeenMessage& message, Findings& /*findings*/) override {
        const Packet& packet = message.packet;
        if (message.reading.at != 0) {
            take(announcementIn(packet.payload.subspan(message.reading.at)));
        }
        // Discovery sends many announcements at once, in more than one frame holds.
        if (packet.moreFragments && message.isFirst()) {
            pieces_.assign(packet.payload.begin(), packet.payload.end());
            piecesOf_ = {packet.addresses.sourceIp, packet.ipId};
        }
    }

    void addFragment(const Packet& packet) override {
        constexpr std::size_t longestDatagram = 65535;
        if (pieces_.empty() || piecesOf_ != std::pair(packet.addresses.sourceIp, packet.ipId) ||
            pieces_.size() > longestDatagram) {
            return;
        }
        pieces_.insert(pieces_.end(), packet.payload.begin(), packet.payload.end());
        if (packet.moreFragments) {
            return;
        }
        const std::vector<std::uint8_t> whole = std::exchange(pieces_, {});
        for (std::size_t at = rtps::headerBytes; at + rtps::dataHeadBytes <= whole.size();
             at = rtps::submessageAfter(whole, at)) {
            take(announcementIn(Bytes(whole).subspan(at)));
        }
    }

    std::string nameOf(std::uint64_t identity) const override {
        const auto found = topics_.find(identity);
        return found != topics_.end() ? found->second : std::string();
    }

private:
    void take(Bytes payload) {
        // Its first four bytes say that it is a list of parameters, and in which byte order.
        if (payload.size() < 4 || (loadBig<std::uint16_t>(payload, 0) | 1) != 3) {
            return;
        }
        std::optional<std::uint64_t> writer;
        std::string topic;
        forEachParameter(
            payload.subspan(4), payload[1] == 3 ? std::endian::little : std::endian::big,
            [&](std::uint16_t id, Bytes value) {
                if (id == endpointGuid && value.size() >= 16) {
                    writer = rtps::writerIdentity(value, value.subspan(rtps::prefixBytes));
                } else if (id == topicName && value.size() > 4) {
                    const Bytes text = value.subspan(4, std::min(value.size() - 4, longestTopic));
                    topic.assign(text.begin(), std::ranges::find(text, 0));
                }
            });
        if (writer && topics_.size() < mostTopics) {
            topics_[*writer] = singleLine(topic);
        }
    }

    std::map<std::uint64_t, std::string> topics_;
    /// The latest message that came in IP fragments, as far as it has come, and its sender and id.
    std::vector<std::uint8_t> pieces_;
    std::pair<Addresses::Ip, std::uint16_t> piecesOf_;
};

} // namespace
} // namespace takt::rtps_topics

namespace takt {

std::unique_ptr<Follower> followRtps() {
    return std::make_unique<rtps_topics::TopicFollower>();
}

} // namespace takt
