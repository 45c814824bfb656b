#pragma once

#include "core/model/measurement.h"

namespace takt {

/// Which of several captures make one run.
enum class Joining {
    /// Those that are named as dumpcap and tcpdump name a ring's files.
    rings,
    all,
    none
};

/// How to read a file, where it does not say itself.
struct ImportOptions {
    /// A BPF expression.
    std::optional<std::string> filter;
    /// The nominal period. With it, streams that are not periodic are measured too.
    std::optional<double> periodNs;
    std::optional<double> deadlineNs;
    /// As Trailer and UserCounter parse them.
    std::optional<std::string> trailer;
    std::optional<std::string> counter;

    /// In ns.
    std::optional<Nanos> unit;
    std::optional<Nanos> timeUnit;
    /// Numbers that have no unit then count ticks of this length.
    std::optional<double> tickNs;
    /// Each a heading, a position from 1, or "none".
    std::optional<std::string> timeColumn;
    std::optional<std::string> columns;
    std::optional<Metric> metric;
    std::optional<char> decimalMark;

    Joining joining = Joining::rings;
    /// For a delay: the user vouches that both captures were timestamped by one clock.
    bool sameClock = false;
    /// Records the file's CRC, by which it is known again.
    bool fingerprinted = false;

    bool saysHowToRead() const {
        return filter || periodNs || deadlineNs || trailer || counter || unit || timeUnit ||
               tickNs || timeColumn || columns || metric || decimalMark;
    }
};

/// One option as people type it, on the command line and in the window alike.
struct ImportOption {
    enum class For { all, captures, results };

    const char* key;
    const char* valueName;
    const char* help;
    For use;
    /// Throws InputError.
    void (*take)(ImportOptions& options, const std::string& text);
};

const std::vector<ImportOption>& importOptions();

/// Throws InputError if it is not a BPF expression.
void checkFilter(const std::string& expression);

} // namespace takt
