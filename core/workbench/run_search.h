// Finding one run among hundreds.
#pragma once

#include "core/model/run.h"
#include "core/model/words.h"

namespace takt {

/// Terms that must all hold, in any letter case. A word or a "quoted phrase" is looked for in the
/// name, tags, notes, devices and kernels; `name:`, `tag:`, `device:` and `kernel:` look in only
/// that. KEY=VALUE is a whole tag. `date:`, `from:` and `until:` take a day, month or year in UTC.
class RunSearch {
public:
    RunSearch() = default;
    /// Throws InputError for a date that is none.
    explicit RunSearch(std::string_view text);

    bool matches(const Run& run) const;

private:
    /// The field, which may be empty, and what is wanted of it.
    std::vector<std::pair<std::string, std::string>> terms_;
};

enum class SortKey { date, name, worst, range, max, mean, min, stddev, p99, lost, missed, frames };

const Vocabulary<SortKey>& sortKeys();

/// Empty if the run has no such statistic, and for the date and the name.
std::optional<double> sortStatistic(const Picked& picked, SortKey key);

/// Dates and names ascend. Statistics descend, so that the worst is first, and unknown ones are
/// last.
bool sortsBefore(const Picked& one, const Picked& other, SortKey key);

} // namespace takt
