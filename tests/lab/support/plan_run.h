#pragma once

#include "tests/support/takt.h"

namespace takt::test {

/// A copy of the workspace that one plan of a guest's scenario left.
class PlanRun : public Takt {
public:
    explicit PlanRun(std::string name, std::string folder = "plan-results")
        : name_(std::move(name)), folder_(std::move(folder)) {
        if (!exists(result(".taktlab"))) {
            throw std::runtime_error(readFile(result(".err")));
        }
        copy_file(result(".taktlab"), workspace());
    }

    std::filesystem::path result(const std::string& suffix) const {
        return binaryDir() / "tests/lab" / folder_ / (name_ + suffix);
    }
    /// What `takt run --json` printed.
    nlohmann::json printed() const { return nlohmann::json::parse(readFile(result(".json"))); }
    nlohmann::json first() const { return json({"show", "1"}); }

private:
    std::string name_;
    std::string folder_;
};

} // namespace takt::test
