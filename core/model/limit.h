// A bound on one of a measurement's statistics. docs/verdicts.md has the forms.
#pragma once

#include "core/model/measurement.h"

namespace takt {

struct Limit {
    /// As parseLimit takes it: "max<=500us".
    std::string text;
    /// The name of the measurement that it is for. Empty for the whole run.
    std::string measurement;
    /// The run that "baseline" in the text stands for, and its main measurement's statistic.
    std::string baselineRun;
    std::optional<double> baseline;
    bool fromPlan = false;
    /// The statistics of the baseline's measurements, by name, for those that have a namesake.
    std::vector<std::pair<std::string, double>> baselines;

    bool operator==(const Limit&) const = default;
};

/// A statistic that can be bounded.
struct Bounded {
    const char* key;
    bool isDuration = false;
    std::optional<double> (*of)(const Summary&);
    bool isPercentile = false;
    /// Set if it is of the run's gates, and not of a measurement.
    std::int64_t GateCounts::*ofGates = nullptr;
};

/// What a limit's text means.
struct Bound {
    const Bounded* statistic = nullptr;
    bool upper = true;
    bool strict = false;
    /// In ns, or a count. After "baseline", what is added to that.
    double value = 0;
    /// Of the baseline, or else of the frames.
    bool percent = false;
    bool relative = false;
};

/// Throws InputError, with the valid forms.
Bound parseLimit(std::string_view text);

/// Takes the baseline's statistic, if the limit refers to one. Throws InputError if it has none.
void setBaseline(Limit& limit, const std::string& run, const Measurement& baseline);

} // namespace takt
