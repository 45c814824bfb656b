#pragma once

#include "core/import/import_options.h"
#include "core/model/progress.h"
#include "core/model/run.h"
#include "core/model/tracks/growing_track.h"

namespace takt {

/// One measurement, as a source gives it: rows, or bins, or else only its statistics.
struct ToolResult {
    struct Row {
        /// `missing` in all the rows or none.
        Nanos time = missing;
        std::int64_t frame = 0;
        Nanos value = 0;
    };

    std::string name;
    Metric metric = Metric::roundTrip;
    SpillList<Row> rows;
    /// The samples at each value.
    std::map<Nanos, std::int64_t> bins;
    Readings readings;
    std::optional<int> interface;
    std::optional<std::string> protocol;
    Notices notices;
};

/// Adds its track and its measurement.
void addResult(RunData& data, ToolResult result, const ImportOptions& options,
               const Progress& progress = {});
/// Adds a track of frames' times, with a counter if their `frame` is not `missing`, and their
/// period deviation if they have one.
void addFrames(RunData& data, const std::string& name, SpillList<ToolResult::Row> frames,
               const ImportOptions& options, StreamInfo stream = {});

/// `timestamps` follows "Timestamp source".
RunData resultsRun(const std::string& format, const std::string& timestamps);

} // namespace takt
