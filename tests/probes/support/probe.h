#pragma once

#include "tests/probes/support/recording.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

#include <sys/types.h>

#include <functional>

namespace takt::test {

using Words = std::vector<std::string>;

/// Runs `takt-probe send`.
Finished runSend(const Words& options);

/// Runs `takt-probe send` with a recording. Throws unless its status is 0.
Recording recordSend(Words options);

/// `takt-probe send` in the background. Its standard output is a pipe that nobody reads until
/// finish(). If it still runs at the end of the scope, it is killed.
class BackgroundSend {
public:
    explicit BackgroundSend(const Words& options);
    ~BackgroundSend();
    BackgroundSend(const BackgroundSend&) = delete;
    BackgroundSend& operator=(const BackgroundSend&) = delete;

    pid_t pid() const { return pid_; }
    void signal(int number) const;
    /// Returns once the probe has really stopped running.
    void freeze() const;
    std::string errorsSoFar() const;
    void closeOutput();
    /// Waits for the exit, without reading the output.
    int exitStatus();
    Finished finish();

private:
    TempDir folder_;
    pid_t pid_ = 0;
    int output_ = -1;
    int status_ = 0;
};

/// Throws if the condition is still false after a minute.
void waitUntil(const std::function<bool()>& condition);

} // namespace takt::test
