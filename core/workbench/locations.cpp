#include "core/workbench/locations.h"

#include "core/model/error.h"

#include <cstdlib>

namespace takt {

std::filesystem::path defaultWorkspacePath() {
    const std::filesystem::path name = "taktlab/workspace.taktlab";
    // The XDG specification says to ignore a relative path.
    if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && data[0] == '/') {
        return data / name;
    }
    if (const char* home = std::getenv("HOME"); home != nullptr && home[0] != '\0') {
        return home / (".local/share" / name);
    }
    throw InputError("HOME is not set, so there is no default workspace. Give --workspace FILE.");
}

std::filesystem::path programDir() {
    // By way of the prefix, so that the tests, which are in a folder beside it, find it too.
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin";
}

std::filesystem::path resourceDir() {
    return programDir().parent_path() / "share/taktlab";
}

std::vector<std::string> sourcesOf(std::span<const std::string> paths) {
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        if (std::error_code unknown;
            path != "-" && std::filesystem::is_regular_file(path, unknown)) {
            files.push_back(std::filesystem::canonical(path, unknown));
        }
    }
    return files;
}

} // namespace takt
