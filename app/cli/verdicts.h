#pragma once

#include "app/cli/command.h"

namespace takt::cli {

/// The program's exit status.
int statusOf(Verdict::Result result);

/// [--junit FILE], and the exit status of some runs' verdicts.
class Verdicts {
public:
    void declare(Arguments& arguments);
    /// If the work fails before it concludes, the file says so, as an older one would pass for it.
    void attempt(const std::function<void()>& work);
    /// Prints their warnings, and writes the file.
    void conclude(std::span<const Run> runs, std::span<const std::string> problems = {});
    int status() const { return status_; }

private:
    std::optional<std::string> junit_;
    bool concluded_ = false;
    int status_ = 0;
};

} // namespace takt::cli
