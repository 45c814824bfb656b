#pragma once

#include "tests/lab/support/plan_run.h"

#include <map>

namespace takt::test {

/// A frame as the virtual NIC says it left.
struct TrueFrame {
    std::int64_t tapNs = 0;
    /// By the sender's own clock.
    std::int64_t nicNs = 0;
    int queue = 0;
    /// In the tap's recording.
    std::int64_t packet = 0;
};

/// What one command of a guest/scenarios/nic-*.sh left.
class NicRun : public Takt {
public:
    using State = std::map<std::string, std::string>;

    explicit NicRun(std::string name);

    std::filesystem::path result(const std::string& suffix) const;
    std::string text(const std::string& suffix) const { return readFile(result(suffix)); }
    int status() const { return std::stoi(text(".status")); }
    nlohmann::json printed() const { return nlohmann::json::parse(text(".json")); }
    nlohmann::json show(const std::string& run = "1") const { return json({"show", run}); }

    /// Those that the talker sent to that UDP port, or all of them.
    std::vector<TrueFrame> truth(std::optional<int> udpPort = 7788) const;
    /// The doctor's, of one check, as "level: title: evidence fix" on a line each.
    std::string findings(const std::string& check) const;
    /// At ".before", ".during" or ".after".
    State state(const std::string& suffix) const;
    /// What the command left other than it found it, allowing a clock so much drift.
    std::vector<std::string> leftChanged(std::int64_t driftNs = 100'000) const;

private:
    std::string name_;
};

/// The codes of a run's notices and of its main measurement's, as `takt show` prints them.
std::vector<std::string> codesOf(const nlohmann::json& run);

} // namespace takt::test
