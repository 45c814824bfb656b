#pragma once

#include "app/cli/command.h"
#include "core/workbench/history_views.h"

namespace takt::cli {

/// [--html FILE] [--prometheus FILE]
class HistoryFiles {
public:
    void declare(Arguments& arguments);
    bool wanted() const { return html_ || prometheus_; }
    /// Each is replaced whole, so that a server never reads half of one.
    void write(std::span<const History> histories) const;

private:
    std::optional<std::string> html_;
    std::optional<std::string> prometheus_;
};

} // namespace takt::cli
