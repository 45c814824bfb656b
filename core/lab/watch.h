#pragma once

#include "core/import/import_file.h"
#include "core/lab/run/listener.h"

namespace takt::lab {

struct WatchOptions {
    std::string interface;
    bool hardwareStamps = false;
    /// Without either of these, it goes on until it is stopped.
    std::optional<Nanos> duration;
    std::optional<std::int64_t> frames;
    ImportOptions measuring;
};

/// Captures on an interface of this machine, and measures what it saw as it would a file. A stop
/// is its usual end. The run is named after the interface and is not stored.
RunData watch(const WatchOptions& options, const Listener& listener, const Progress& progress);

} // namespace takt::lab
