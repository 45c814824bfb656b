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

/// The words, then the others.
Words operator+(Words words, const Words& others);

/// A program in the background. Its standard input and output are pipes, and nobody reads the
/// output until asked to. If it still runs at the end of the scope, it is killed.
class Background {
public:
    explicit Background(Words command);
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    pid_t pid() const { return pid_; }
    void signal(int number) const;
    /// Returns once the probe has really stopped running.
    void freeze() const;
    std::string errorsSoFar() const;
    void write(std::string_view bytes) const;
    /// Exactly this many bytes, or fewer at the end. Throws after a minute's silence.
    std::string read(std::size_t count);
    /// Reads a recording up to its ready record.
    void awaitReady();
    void closeInput();
    void closeOutput();
    /// Waits for the exit, without reading the output.
    int exitStatus();
    /// Its output is all of it, with what was read before.
    Finished finish();

private:
    TempDir folder_;
    pid_t pid_ = 0;
    int input_ = -1;
    int output_ = -1;
    std::string outputSoFar_;
    int status_ = 0;
};

/// `takt-probe send` in the background.
class BackgroundSend : public Background {
public:
    explicit BackgroundSend(const Words& options)
        : Background(Words{programPath("takt-probe"), "send"} + options) {}
};

/// Throws if the condition is still false after a minute.
void waitUntil(const std::function<bool()>& condition);

} // namespace takt::test
