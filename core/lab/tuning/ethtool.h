// Reads what ethtool prints.
#pragma once

#include "core/lab/device/command.h"

#include <cstdint>
#include <set>

namespace takt::lab {

/// A setting's value, by the key and in the form that would set it. Empty if the driver lacks it.
using EthtoolReader = std::optional<std::string>(const std::string& output, const std::string& key);

EthtoolReader readChannels;
EthtoolReader readCoalescing;
EthtoolReader readOffload;
EthtoolReader readEee;

struct LinkSettings {
    std::optional<std::int64_t> speedMbit;
    bool halfDuplex = false;
    bool negotiated = false;
    std::set<std::string> supportedModes;
    std::set<std::string> advertisedModes;

    /// For `ethtool -s`, to set a link so again. Empty if it is forced to an unknown speed.
    std::optional<Words> arguments() const;
};

/// From `ethtool INTERFACE`.
LinkSettings parseLinkSettings(const std::string& output);

} // namespace takt::lab
