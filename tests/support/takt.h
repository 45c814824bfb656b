#pragma once

#include "tests/support/files.h"
#include "tests/support/process.h"

#include <nlohmann/json.hpp>

namespace takt::test {

/// The real `takt`, on a workspace in a folder of its own.
class Takt {
public:
    /// Writes a file into the folder, and returns its path.
    std::string file(const std::string& name, const std::string& bytes) const;
    std::string path(const std::string& name) const { return folder_ / name; }
    std::string workspace() const { return path("runs.taktlab"); }

    Finished run(std::vector<std::string> words, std::chrono::seconds limit = usualLimit) const;
    /// With --json. Throws unless the status is 0.
    nlohmann::json json(std::vector<std::string> words) const;

private:
    TempDir folder_;
};

} // namespace takt::test
