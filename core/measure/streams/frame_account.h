#pragma once

#include "core/model/run.h"

namespace takt {

/// A NIC that keeps a launch time timestamps the frame within this of it, even at 10 Mbit/s.
inline constexpr double mostNicLatencyNs = 10'000;
/// Nor more than this before it: a driver rounds the launch time, and guesses at its own latency.
inline constexpr double mostNicLeadNs = 2000;

/// What a run's measurements say about one of its probe's streams, gathered in one place.
struct FrameAccount {
    struct Part {
        Stage stage;
        std::string title;
        Statistics statistics;
    };

    /// Of its main measurement.
    std::string name;
    std::uint64_t stream = 0;
    std::string timestampSource;
    Fates fates;
    /// Empty without launch times, or without synchronised clocks.
    std::optional<Statistics> launchError;
    /// The same by the timestamps of the sender's own NIC, and whether there is no other.
    std::optional<Statistics> nicLaunchError;
    bool launchErrorAtNic = false;
    /// In the order in which a frame passes them. Those that were not timestamped are absent.
    std::vector<Part> stages;

    /// Empty if it was not timestamped.
    Statistics statisticsOf(Stage stage) const;
};

/// One for each stream whose sender's records the run has.
std::vector<FrameAccount> frameAccounts(const Run& run);

} // namespace takt
