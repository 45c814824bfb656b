#include "core/workbench/keeping/rescue.h"

#include "core/lab/device/command.h"
#include "core/workbench/locations.h"

#include <fmt/chrono.h>

#include <ctime>

namespace takt {
namespace {

namespace fs = std::filesystem;

/// Empty if the user has no data folder.
fs::path madeRescueFolder() {
    try {
        const fs::path folder = defaultWorkspacePath().parent_path() / "rescued";
        fs::create_directories(folder);
        return folder;
    } catch (const std::runtime_error&) {
        return {};
    }
}

void write(const RunData& data, const RunClaim& claim, const std::string& file) {
    RunData copy = data;
    copy.run.id.reset();
    RunClaim same;
    same.uid = claim.uid;
    std::error_code ignored;
    try {
        Workspace::createPortable(file).saveOwn(copy, same, false);
        fs::remove(file + "-lock", ignored);
    } catch (...) {
        fs::remove(file + "-lock", ignored);
        fs::remove(file, ignored);
        fs::remove(file + "-journal", ignored);
        throw;
    }
}

} // namespace

Rescue writeRescueFile(const RunData& data, const RunClaim& claim, const std::string& workspace) {
    const std::string name = fmt::format("rescued-{:%Y%m%d-%H%M%S}-{:.8}.taktlab",
                                         fmt::gmtime(std::time(nullptr)), claim.uid);
    Rescue rescue;
    const auto takes = [&](const fs::path& folder) {
        try {
            if (!folder.empty()) {
                write(data, claim, folder / name);
                rescue = {.file = folder / name};
            }
        } catch (const std::runtime_error& error) {
            rescue.problem = error.what();
        }
        return !rescue.file.empty();
    };
    if (takes(fs::path(workspace).parent_path()) || takes(madeRescueFolder())) {
        return rescue;
    }
    // The first outlasts a reboot.
    if (std::error_code none; !takes("/var/tmp")) {
        takes(fs::temp_directory_path(none));
    }
    return rescue;
}

std::string howToImport(std::span<const std::string> files) {
    lab::Words command{"takt", "import"};
    command.insert(command.end(), files.begin(), files.end());
    return "Drop it on the window, or add it to a workspace with: " + lab::shellText(command);
}

} // namespace takt
