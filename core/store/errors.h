#pragma once

#include "core/model/error.h"

namespace takt {

/// Another connection is writing, and did not finish in time.
class WorkspaceBusy : public SystemError {
public:
    using SystemError::SystemError;
};

/// One chunk cannot be read. The others may well be sound.
class DamagedChunk : public InputError {
public:
    using InputError::InputError;
};

} // namespace takt
