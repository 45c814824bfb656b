#pragma once

#include "app/cli/command.h"

namespace takt::cli {

/// [--junit FILE], and the exit status of some runs' verdicts.
class Verdicts {
public:
    void declare(Arguments& arguments);
    /// Prints their warnings, and writes the file.
    void conclude(std::span<const Run> runs);
    int status() const { return status_; }

private:
    std::optional<std::string> junit_;
    int status_ = 0;
};

} // namespace takt::cli
