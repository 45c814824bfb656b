#pragma once

#include "core/lab/run/listener.h"
#include "core/lab/run/setup.h"

namespace takt::lab {

/// The frames of one kind of test, those who watch them, and what they add to the run.
/// Every function but `conclude` may throw SystemError.
class Traffic {
public:
    virtual ~Traffic() = default;

    virtual void poll() = 0;
    virtual bool ready() const = 0;
    virtual void startSending() = 0;
    virtual void stopSending() = 0;
    virtual bool sending() const = 0;
    /// Every frame that was not dropped has been seen, so there is nothing to wait for.
    virtual bool allSeen() const = 0;
    virtual void stopLooking() = 0;
    virtual bool looking() const = 0;
    /// Notes in the run and its tracks how everything ended.
    virtual void conclude() = 0;
    /// After that. True if the run has other tracks now, in place of those that it had.
    virtual bool analyse(const Progress& progress) = 0;

    /// What the run counts as its frames.
    virtual std::int64_t frames() const = 0;
    /// How far it is, from 0 to 1.
    virtual double shareSent() const = 0;
    /// Its streams, and a measurement of the latest frames.
    virtual void tell(Live& live) = 0;
};

} // namespace takt::lab
