// PubSub's UADP. Nearly every field is optional, so over UDP only its port tells it.
#include "capture/protocols/protocol.h"
#include "core/model/text.h"

#include <fmt/core.h>

namespace takt::opc_ua {
namespace {

/// Takes fields one after another. Past the end they are empty, and their value 0.
class Fields {
public:
    explicit Fields(Bytes data) : rest_(data) {}

    bool isCut() const { return cut_; }
    Bytes bytes(std::size_t count) {
        cut_ = cut_ || count > rest_.size();
        const Bytes taken = rest_.first(cut_ ? 0 : count);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    std::uint64_t number(std::size_t count) { return valueOf(bytes(count)); }
    std::optional<std::uint64_t> numberIf(bool present, std::size_t count) {
        return present ? std::optional(number(count)) : std::nullopt;
    }

    static std::uint64_t valueOf(Bytes field) {
        std::uint64_t value = 0;
        for (std::size_t at = field.size(); at-- > 0;) {
            value = value << 8 | field[at];
        }
        return value;
    }

private:
    Bytes rest_;
    bool cut_ = false;
};

struct Header {
    bool isData = true;
    Bytes publisher;
    bool publisherIsText = false;
    std::optional<std::uint64_t> group;
    std::optional<std::uint64_t> messageNumber;
    /// Of the first data set.
    std::optional<std::uint64_t> writer;
    std::optional<std::uint64_t> sequence;
};

bool isSet(std::uint64_t flags, std::uint64_t mask) {
    return (flags & mask) != 0;
}

/// From the time in the message's header to its first data set's own count.
std::optional<std::uint64_t> dataSetSequence(Fields& fields, std::uint64_t second,
                                             std::uint64_t third, std::uint64_t dataSets) {
    const bool securedOrInChunks = isSet(second, 0x10) || isSet(third, 0x01);
    fields.bytes((isSet(second, 0x20) ? 8U : 0U) + (isSet(second, 0x40) ? 2U : 0U));
    fields.bytes(isSet(third, 0x02) ? fields.number(2) : 0);
    fields.bytes(dataSets > 1 ? 2 * dataSets : 0);
    const std::uint64_t flags = fields.number(1);
    fields.bytes(isSet(flags, 0x80) ? 1 : 0);
    const std::optional<std::uint64_t> sequence = fields.numberIf(isSet(flags, 0x08), 2);
    return securedOrInChunks || fields.isCut() ? std::nullopt : sequence;
}

std::optional<Header> headerOf(Bytes data) {
    constexpr std::uint64_t textType = 4;
    Fields fields(data);
    const std::uint64_t first = fields.number(1);
    const std::uint64_t second = fields.number(isSet(first, 0x80) ? 1 : 0);
    const std::uint64_t third = fields.number(isSet(second, 0x80) ? 1 : 0);
    const std::uint64_t type = second & 7;
    if ((first & 0x0F) != 1 || type > textType) {
        return std::nullopt;
    }
    Header header{.isData = !isSet(third, 0x1C), .publisherIsText = type == textType};
    if (isSet(first, 0x10)) {
        header.publisher =
            fields.bytes(type == textType ? fields.number(4) : std::size_t{1} << type);
    }
    fields.bytes(isSet(second, 0x08) ? 16 : 0);
    const std::uint64_t group = fields.number(isSet(first, 0x20) ? 1 : 0);
    header.group = fields.numberIf(isSet(group, 1), 2);
    fields.bytes(isSet(group, 2) ? 4 : 0);
    header.messageNumber = fields.numberIf(isSet(group, 4), 2);
    header.sequence = fields.numberIf(isSet(group, 8), 2);
    if (fields.isCut()) {
        return std::nullopt;
    }
    if (header.isData && !header.sequence) {
        const std::uint64_t dataSets = fields.number(isSet(first, 0x40) ? 1 : 0);
        header.writer = fields.numberIf(dataSets > 0, 2);
        fields.bytes(dataSets > 1 ? 2 * (dataSets - 1) : 0);
        header.sequence = dataSetSequence(fields, second, third, dataSets);
    }
    return header;
}

[[gnu::noinline]] bool readMessage(Bytes data, Reading& reading) {
    const std::optional<Header> header = headerOf(data);
    if (!header) {
        return false;
    }
    reading.identity =
        hashOf(header->publisher, header->group.value_or(0) << 40 |
                                      header->messageNumber.value_or(0) << 24 |
                                      header->writer.value_or(0) << 8 | (header->isData ? 1U : 0U));
    reading.sequence =
        header->isData && header->sequence ? static_cast<std::int64_t>(*header->sequence) : missing;
    return true;
}

bool read(const Packet& packet, Reading& reading) {
    constexpr std::uint16_t usualPort = 4840;
    return (packet.is(0xB62C) ||
            (packet.addresses.destinationPort == usualPort && packet.isUdp())) &&
           readMessage(packet.payload, reading);
}

Description describe(const Packet& packet, const Reading&) {
    const Header header = headerOf(packet.payload).value();
    std::string words = header.isData ? "" : " discovery";
    if (!header.publisher.empty()) {
        words += " publisher " +
                 (header.publisherIsText
                      ? singleLine(std::string(header.publisher.begin(), header.publisher.end()))
                      : std::to_string(Fields::valueOf(header.publisher)));
    }
    words += header.group ? fmt::format(" group {}", *header.group) : "";
    words += header.writer ? fmt::format(" writer {}", *header.writer) : "";
    return {.title = "OPC UA PubSub" + words,
            .namesSender = !header.publisher.empty(),
            .identity = fmt::format("message {}", header.messageNumber.value_or(0)),
            .role = header.isData ? Role::cyclic : Role::service};
}

} // namespace
} // namespace takt::opc_ua

namespace takt {

// A group's messages may share one count, so its step is learnt.
const Protocol opcUaProtocol{.id = 21,
                             .name = "OPC UA PubSub",
                             .modulus = 65536,
                             .counting = Protocol::Counting::learnt,
                             .mayBeEventDriven = true,
                             .read = opc_ua::read,
                             .describe = opc_ua::describe};

} // namespace takt
