#pragma once

#include <string>

namespace takt {

/// Another computer may be using the same file.
bool isOnNetworkDisk(const std::string& path);

} // namespace takt
