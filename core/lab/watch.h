#pragma once

#include "core/import/import_file.h"
#include "core/lab/run/listener.h"

namespace takt::lab {

struct WatchOptions {
    std::string interface;
    bool hardwareTimestamps = false;
    /// Without either of these, it goes on until it is stopped.
    std::optional<Nanos> duration;
    std::optional<std::int64_t> frames;
    ImportOptions measuring;
};

/// Captures on an interface of this machine, and measures what it saw as it would a file. A stop
/// is its usual end. Meanwhile it saves `labelled` each second, with drafts for tracks; the tracks
/// that it returns are to replace those, unless its analysis was stopped and the run awaits that. A
/// run without a name is named after the interface.
RunData watch(const WatchOptions& options, const Run& labelled, RunStore& store,
              const Listener& listener, const Progress& progress);

/// Gives the run of a watch that was cut off its streams and measurements, in place of its drafts.
void finishWatch(RunData& data, const Progress& progress);
bool hasDrafts(const Tracks& tracks);

} // namespace takt::lab
