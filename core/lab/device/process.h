#pragma once

#include "core/lab/device/command.h"

#include <sys/types.h>

#include <chrono>

namespace takt::lab {

using Clock = std::chrono::steady_clock;

/// A program on this machine that is talked to through its standard streams. It has a session of
/// its own, so that Ctrl-C reaches only the workbench, which then ends things in order.
class Process {
public:
    /// Throws SystemError.
    explicit Process(const Words& words);
    /// Closes its input, gives it the grace to end, and kills it if it does not.
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// Waits a moment for something to do, then writes what it can of `input`, taking that off its
    /// front, and adds what has come to `output` and `errors`. False once its output has ended.
    bool exchange(std::string& input, std::string& output, std::string& errors);
    /// From any thread: ends the wait in `exchange`.
    void interrupt() const;
    void setGrace(Clock::duration grace) { grace_ = grace; }

private:
    pid_t pid_ = 0;
    int stream_ = -1;
    int errors_ = -1;
    int wakeUp_ = -1;
    Clock::duration grace_ = std::chrono::seconds(5);
};

} // namespace takt::lab
