#include "capture/protocols/user_counter.h"

#include "capture/protocols/services.h"
#include "core/model/units.h"
#include "core/model/words.h"

#include <fmt/core.h>

namespace takt {

namespace {

Description describe(const Packet& packet, const Reading&) {
    Description description = describeByAddresses(packet.addresses);
    description.identity = "counted";
    return description;
}

} // namespace

const Protocol userProtocol{.id = 0xFFFF,
                            .name = "the counter given",
                            .counting = Protocol::Counting::learnt,
                            .describe = describe};

UserCounter UserCounter::parse(std::string_view text) {
    const std::vector<std::string_view> parts = partsOf(text, ',');
    const std::optional<std::int64_t> offset = wholeNumber(parts[0]);
    const std::optional<std::int64_t> bytes = parts.size() > 1 ? wholeNumber(parts[1]) : 4;
    if (parts.size() > 3 || offset < 0 || offset > 65535 || bytes < 1 || bytes > 8) {
        throw InputError(fmt::format(
            "'{}' is not OFFSET,BYTES,ORDER, such as 8,2,little. A counter has 1 to 8 bytes.",
            text));
    }
    return {static_cast<std::size_t>(*offset), static_cast<std::size_t>(*bytes),
            oneOf<std::endian>(parts.size() > 2 ? parts[2] : "big",
                               {{"big", std::endian::big}, {"little", std::endian::little}})};
}

std::optional<std::int64_t> UserCounter::modulus() const {
    return bytes < 8 ? std::optional(std::int64_t{1} << (8 * bytes)) : std::nullopt;
}

std::optional<std::int64_t> UserCounter::valueIn(const Packet& packet) const {
    if (packet.payload.size() < offset + bytes ||
        packet.addresses.depth == Addresses::Depth::laterFragment) {
        return std::nullopt;
    }
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes; ++index) {
        value = value << 8 |
                packet.payload[offset + (order == std::endian::big ? index : bytes - 1 - index)];
    }
    return usableTime(value);
}

} // namespace takt
