// What a monitor has measured over some time.
#pragma once

#include "core/model/run.h"
#include "core/model/words.h"
#include "core/monitor/digest.h"

namespace takt {

/// "30h", "week", "month" and "year".
const Vocabulary<Nanos>& historySpans();
std::vector<Nanos> everySpan();
/// "The last 30 hours"
std::string spanTitle(Nanos span);

struct History {
    struct Change {
        Nanos time = 0;
        bool ofKernel = false;
        std::vector<std::string> words;
    };

    /// As its runs' Round has it.
    std::string name;
    /// Of the latest run that measured anything. Runs of another metric are left out.
    Metric metric = Metric::roundTrip;
    /// The least real of its runs'.
    Origin origin = Origin::measured;
    Nanos from = 0;
    Nanos to = 0;
    /// In order. What was not measured has none.
    std::vector<TimeWindow> windows;
    /// These are of the runs that reach into the time, each of them whole.
    std::int64_t runs = 0;
    /// Those with a warning about the run itself, such as a load that faltered, or with no samples.
    std::int64_t warnedRuns = 0;
    std::int64_t runsWithSamples = 0;
    Bins bins;
    std::optional<std::int64_t> lost;
    std::optional<std::int64_t> missedDeadlines;
    std::optional<RunId> worstRun;
    std::vector<Change> changes;
    /// The latest that has ended, whenever that was.
    std::optional<Run> latest;

    std::int64_t cycles() const;
    /// The maximum of maxima; null if nothing was measured.
    const TimeWindow* worst() const;
    /// Its name, and its origin unless it was measured.
    std::string label() const;
};

/// In the text format of Prometheus, as its node exporter collects from a file.
std::string prometheusText(std::span<const History> histories);

} // namespace takt
