#include "core/workbench/keeping/room.h"

#include "core/model/spill/spill_page.h"
#include "core/model/text.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

namespace takt {
namespace {

// For each timestamp that jitters. docs/performance.md has what was measured.
constexpr double storedBytes = 2.2;
constexpr double spilledBytes = 3;
/// For each sample of the measurement that is being analysed.
constexpr double sampleBytes = 7;
/// Less is not worth a refusal: it fits in memory, and a disk that fills is dealt with.
constexpr double leastBytes = 8e6;

double repliesInCycle(const lab::StreamPlan& stream) {
    return static_cast<double>(std::max<std::size_t>(stream.echo.servers.size(), 1));
}

double timestampsInCycle(const lab::Cell& cell, const lab::StreamPlan& stream) {
    if (!cell.kind.sendsFrames) {
        return 1;
    }
    const double kinds = stream.timestamps == "none" ? 0 : stream.timestamps == "hardware" ? 2 : 1;
    // Woken and sent; queued, and at the driver or the NIC; received, or each reply's.
    return 2 + (kinds > 0 ? 1 + kinds : 0) +
           (cell.kind.awaitsReplies ? repliesInCycle(stream) * (3 + kinds)
            : stream.receiver       ? 1
                                    : 0);
}

struct Disk {
    std::string folder;
    dev_t device = 0;
    double freeBytes = 0;
};

/// That of the nearest folder that is there. Empty if it does not say.
std::optional<Disk> diskOf(std::filesystem::path folder) {
    struct stat status {};
    while (stat(folder.c_str(), &status) != 0 && folder.has_relative_path()) {
        folder = folder.parent_path();
    }
    std::error_code unknown;
    const std::filesystem::space_info space = std::filesystem::space(folder, unknown);
    return unknown || space.capacity == 0
               ? std::nullopt
               : std::optional(Disk{folder, status.st_dev, static_cast<double>(space.available)});
}

std::string sizeText(double bytes) {
    return bytes < 1e9 ? formatNumber(bytes / 1e6) + " MB" : formatNumber(bytes / 1e9, 1) + " GB";
}

void require(const Disk& disk, double bytes, const char* use, const char* remedy) {
    if (bytes > std::max(disk.freeBytes, leastBytes)) {
        throw SystemError(fmt::format("This plan needs about {} for {}, and the disk of {} has {} "
                                      "free. Make room, shorten the plan, or {}.",
                                      sizeText(bytes), use, disk.folder, sizeText(disk.freeBytes),
                                      remedy));
    }
}

} // namespace

Room roomFor(std::span<const lab::Cell> cells) {
    Room room;
    for (const lab::Cell& cell : cells) {
        double timestamps = 0;
        double samples = 0;
        for (const lab::StreamPlan& stream : cell.streams) {
            const auto cycles = static_cast<double>(stream.count + stream.warmUpCycles);
            timestamps += cycles * timestampsInCycle(cell, stream);
            samples = std::max(samples, cycles * repliesInCycle(stream));
        }
        if (const auto& observe = cell.observe; observe && observe->periodNs) {
            samples = static_cast<double>(cell.length()) / *observe->periodNs;
            timestamps = samples;
        }
        room.inWorkspace += timestamps * storedBytes;
        room.inSpillFile =
            std::max(room.inSpillFile, timestamps * spilledBytes + samples * sampleBytes);
    }
    return room;
}

void refuseWithoutRoom(std::span<const lab::Cell> cells, const std::string& workspace) {
    const Room room = roomFor(cells);
    const std::optional<Disk> own = diskOf(
        std::filesystem::weakly_canonical(std::filesystem::absolute(workspace)).parent_path());
    const std::optional<Disk> spill = diskOf(std::filesystem::absolute(spillFolder()));
    if (own) {
        require(*own, room.inWorkspace, "the workspace", "choose a workspace on another disk");
    }
    if (spill) {
        const bool shared = own && own->device == spill->device;
        require(*spill, room.inSpillFile + (shared ? room.inWorkspace : 0),
                shared ? "the workspace and the spill file" : "the spill file",
                "set TMPDIR to a folder on another disk");
    }
}

} // namespace takt
