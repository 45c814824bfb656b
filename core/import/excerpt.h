#pragma once

#include "core/import/import_options.h"
#include "core/model/progress.h"

namespace takt {

struct Excerpt {
    static constexpr std::int64_t mostFrames = 100'000;

    /// A pcap file's bytes.
    std::string pcap;
    std::int64_t frames = 0;
};

/// Every frame of a capture within `reach` of a time, with the timestamps that were measured and
/// without the tap's wrapping. Throws InputError if no frame has that very time, or past the limit.
Excerpt excerptOf(const std::vector<std::string>& files, const ImportOptions& options, Nanos time,
                  Nanos reach, const Progress& progress = {});

} // namespace takt
