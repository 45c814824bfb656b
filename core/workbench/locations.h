#pragma once

#include <filesystem>

namespace takt {

/// Under the XDG data folder.
std::filesystem::path defaultWorkspacePath();

/// Where this program is, and takt-probe beside it.
std::filesystem::path programDir();

/// Where the examples are: found from the program's own place, so that an install can be moved.
std::filesystem::path resourceDir();

} // namespace takt
