#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace takt {

/// Under the XDG data folder.
std::filesystem::path defaultWorkspacePath();

/// Where this program is, and takt-probe beside it.
std::filesystem::path programDir();

/// Where the examples are: found from the program's own place, so that an install can be moved.
std::filesystem::path resourceDir();

/// Those that are files and not streams, by their own names: a link may soon lead elsewhere.
std::vector<std::string> sourcesOf(std::span<const std::string> paths);

} // namespace takt
