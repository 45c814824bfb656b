#pragma once

#include "core/model/progress.h"
#include "core/model/run.h"

#include <span>

namespace takt {

class Workspace;

/// What the user vouches for, where the file cannot show it.
struct AttachOptions {
    /// The timestamps are a tap's own.
    bool tapTimestamps = false;
    /// Their clock kept the sender's time.
    bool synchronised = false;
};

struct Attachment {
    /// Those that got frames, as they are now.
    std::vector<Run> runs;
    /// Those that waited for a tap's recording, or were made together with one that got frames,
    /// and of which the files hold none.
    std::vector<Run> withoutFrames;
    std::vector<std::string> warnings;
};

/// Shares the files' frames among the stored runs that sent them, all or nothing.
/// Throws InputError if they hold none of any run.
Attachment attachFiles(Workspace& workspace, std::span<const std::string> files,
                       const AttachOptions& options, const Progress& progress);

} // namespace takt
