#pragma once

#include "capture/protocols/protocol.h"

namespace takt {

/// A counter that the user has found in a payload.
struct UserCounter {
    /// From the end of the UDP header, or of the EtherType.
    std::size_t offset = 0;
    std::size_t bytes = 4;
    std::endian order = std::endian::big;

    /// "8,2,little"; the last parts may be left out. Throws InputError.
    static UserCounter parse(std::string_view text);

    std::optional<std::int64_t> modulus() const;
    /// Empty if the payload is too short.
    std::optional<std::int64_t> valueIn(const Packet& packet) const;
};

/// Names such a stream. It is not among `protocols()`.
extern const Protocol userProtocol;

} // namespace takt
