#pragma once

#include <string_view>

namespace takt {

/// What a stream is for. A capture's streams are listed in this order.
enum class Role {
    /// Real-time data, which every limit judges.
    cyclic,
    /// Traffic that is there to disturb, as iperf's is.
    load,
    /// Clock sync, discovery, polling and control messages.
    service
};

std::string_view roleKey(Role role);
/// Throws InputError for a key that is none of roleKey's.
Role parseRole(std::string_view key);

} // namespace takt
