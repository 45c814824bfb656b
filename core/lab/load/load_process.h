#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// A program that must outlast the run.
class LoadProcess {
public:
    LoadProcess(Device& device, Words command);

    /// The whole lines that it has printed since. Throws SystemError, with its last words, if it
    /// has ended.
    std::vector<std::string> poll();
    Clock::duration age() const { return Clock::now() - started_; }
    Device& device() const { return device_; }

private:
    Device& device_;
    Words command_;
    RequestId child_;
    Clock::time_point started_ = Clock::now();
    std::string unfinished_;
    std::string errors_;
    std::string lastLine_;
};

} // namespace takt::lab
