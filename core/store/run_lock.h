#pragma once

#include "core/model/run.h"

namespace takt {

/// Says to other processes that a run is being made. The system drops it if this one dies.
/// It locks one byte of a file beside the workspace: closing a descriptor of the workspace itself
/// would drop SQLite's own locks.
class RunLock {
public:
    /// Making lasts until its maker has analysed it. Any program may analyse it after that.
    enum class Work { making, analysing };

    /// Throws WorkspaceBusy if another has it, and else SystemError.
    RunLock(const std::string& workspace, RunId id, Work work = Work::making);
    ~RunLock();
    RunLock(const RunLock&) = delete;
    RunLock& operator=(const RunLock&) = delete;

    /// For making it.
    static bool isHeld(const std::string& workspace, RunId id);
    /// By any process, for a run or for a monitor.
    static bool isAnyHeld(const std::string& workspace);

private:
    int fd_;
};

} // namespace takt
