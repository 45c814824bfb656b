#pragma once

#include "app/cli/command.h"
#include "core/network/network.h"
#include "core/tables/grid_table.h"

namespace takt::cli {

/// To stderr. Past a screenful it says how many more there are.
void printWarnings(const std::vector<std::string>& warnings);

/// Its late cycles by cause, and these in detail.
void printSpikes(const Run& run, std::span<const Spike> spikes);
/// Each under its run's name.
void printWarningsOf(std::span<const Run> runs);
/// Prints all but the last, and throws that as a SystemError.
void throwIfAny(const std::vector<std::string>& problems);

/// What is printed of a run besides its own measurements.
struct RunExtras {
    std::vector<OtherStream> otherStreams;
    std::vector<Spike> spikes;
    std::optional<Network> network;
    /// Of a capture, the text is then only its overview.
    bool brief = false;
};

/// These print JSON or text, as was asked.
void printRun(const Common& common, const Run& run, const RunExtras& extras = {});
void printRunList(const Common& common, std::span<const Run> runs);
void printComparison(const Common& common, std::span<const Picked> runs, TableFormat format,
                     std::optional<std::size_t> baseline = {});
void printGrid(const Common& common, std::span<const Picked> runs, const Grid& grid,
               TableFormat format);

/// To stderr, if the format has no place for them.
void printNotesBeside(TableFormat format, const std::vector<std::string>& notes);

/// Shows a percentage on stderr while it lives, if that is a terminal.
class ProgressLine {
public:
    ProgressLine() = default;
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    Progress progress();

private:
    std::optional<int> percent_;
};

} // namespace takt::cli
