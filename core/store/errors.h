#pragma once

#include "core/model/error.h"

#include <string>

namespace takt {

/// Another connection is writing, and did not finish in time.
class WorkspaceBusy : public SystemError {
public:
    using SystemError::SystemError;
};

/// The file that was being written is no longer at its path.
class WorkspaceGone : public SystemError {
public:
    using SystemError::SystemError;
};

class DiskFull : public SystemError {
public:
    using SystemError::SystemError;
};

/// Another connection changed a run after this one had read it. Nothing was written, so the work
/// can be done again.
class RunChanged : public SystemError {
public:
    using SystemError::SystemError;
};

class DamagedWorkspace : public InputError {
public:
    DamagedWorkspace(const std::string& path, const std::string& fault)
        : InputError("The workspace " + path + " is damaged: " + fault +
                     (fault.ends_with('.') ? "" : ".") +
                     " Importing it into a new workspace takes the runs that can still be read.") {}
};

/// One chunk cannot be read. The others may well be sound.
class DamagedChunk : public InputError {
public:
    using InputError::InputError;
};

} // namespace takt
