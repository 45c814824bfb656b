#pragma once

#include "core/lab/device/command.h"
#include "core/lab/device/guard_messages.h"
#include "core/lab/plan/plan.h"

namespace takt::lab {

/// Every command that was run on the devices, with what it printed. It is for a bug report, so it
/// holds nothing that a stored run would not.
class Transcript {
public:
    /// The plan's own commands, and their output, are left out unless it allows them.
    void hideCommandsOf(const Plan& plan);

    /// Returns the number by which its news is added.
    std::size_t begin(const std::string& device, takt_guard_request request, const Words& words);
    void add(std::size_t entry, const News& news);

    std::string text() const;

private:
    struct Entry {
        std::string heading;
        bool hidden = false;
        bool kernelCommandLine = false;
        bool binary = false;
        std::string output;
        std::size_t bytes = 0;
        std::optional<int> status;
    };

    static std::string outputOf(const Entry& entry);

    std::set<Words> hidden_;
    std::vector<Entry> entries_;
};

} // namespace takt::lab
