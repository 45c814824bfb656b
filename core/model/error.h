// Messages say what failed, where, and what to try. They are shown to the user as they are.
#pragma once

#include <stdexcept>

namespace takt {

/// The user's file, option or name is at fault.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A file can be read in more than one way. The message names the option that settles it.
class Ambiguous : public InputError {
public:
    using InputError::InputError;
};

/// A device or the system failed.
class SystemError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Cancelled") {}
};

} // namespace takt
